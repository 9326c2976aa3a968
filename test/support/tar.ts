/** On Windows the first `tar` on the PATH may be Git's, which takes the `C:` of a path for a host. */
export const TAR = process.platform === 'win32' ? `${process.env.SystemRoot}\\System32\\tar.exe` : 'tar';
