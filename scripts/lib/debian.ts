// The .deb, made from the unpacked app. electron-builder's own target would download a Ruby to do it.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePrograms } from './system-packages.ts';

type Installer = (options: object) => Promise<{ packagePaths: string[] }>;

export async function buildDebianPackage(unpacked: string): Promise<string[]> {
  ensurePrograms('the .deb', { fakeroot: 'fakeroot', 'dpkg-deb': 'dpkg' });
  copyFileSync('LICENSE', join(unpacked, 'LICENSE'));
  // It has no types of its own.
  const library: string = 'electron-installer-debian';
  const { default: install } = (await import(library)) as { default: Installer };
  const { packagePaths } = await install({
    src: unpacked,
    dest: 'release',
    arch: process.arch === 'x64' ? 'amd64' : process.arch,
    bin: 'resources/bin/apus',
    maintainer: 'Apus <apus@localhost>',
    icon: { '512x512': 'resources/icons/app.png', scalable: 'resources/icons/apus.svg' },
    desktopTemplate: 'resources/installer/apus.desktop.ejs',
    depends: ['git', 'bubblewrap', 'libsecret-1-0', 'libasound2 | libasound2t64'],
    recommends: ['gnome-keyring | kwalletmanager', 'fonts-noto-color-emoji', 'openssh-client'],
    compression: 'gzip',
  });
  return packagePaths;
}
