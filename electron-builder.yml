appId: app.apus.desktop
productName: Apus
artifactName: apus-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: resources/installer
icon: resources/icons/app.png
# The sandbox shows commands the bundled skills as real files, which an archive would not be.
asar: false
# Both native modules ship Node-API binaries, which Electron loads as they are.
npmRebuild: false
files:
  - dist/**
  - resources/**
  - '!resources/{installer,Dockerfile*}'
  - '!node_modules/{better-sqlite3,keytar}/{build,deps,src}'
  - '!node_modules/*/prebuilds/!(${platform}-${arch}|${platform}-${arch}.node)'
  - '!node_modules/node-addon-api'
electronLanguages: [en, en-US]
electronFuses:
  # The gateway and the `apus` command are Electron run as Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true
publish: null

linux:
  target: AppImage
  category: Utility
  executableName: apus-desktop
  extraResources:
    - { from: resources/installer/apus, to: bin/apus }

mac:
  target: dmg
  category: public.app-category.productivity
  hardenedRuntime: true
  extraResources:
    - { from: resources/installer/apus, to: bin/apus }
    - { from: release/dugite/node_modules/dugite/git, to: bundled-git }

win:
  target: nsis
  extraResources:
    - { from: resources/installer/apus.cmd, to: bin/apus.cmd }
    - { from: release/dugite/node_modules/dugite/git, to: bundled-git }

nsis:
  oneClick: true
  perMachine: false
