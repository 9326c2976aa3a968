@echo off
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Apus.exe" "%~dp0..\app\dist\cli\apus.js" %*
