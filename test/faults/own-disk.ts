// Disks that really fill up and really refuse writes, even root's, in a mount namespace that only this test sees.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';

export async function ownDisks(skip) {
  const { status } = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', import.meta.dirname]);
  skip(status !== 0, 'It needs Linux with user namespaces.');
  const holder = spawn('unshare', ['-rm', 'sh', '-c', 'echo; exec cat']);
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  const through = ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'];
  const shell = (script, ...args) =>
    execFileSync(through[0], [...through.slice(1), 'sh', '-ec', script, 'sh', ...args]);
  const inside = (path) => `/proc/${holder.pid}/root${path}`;
  return {
    through,
    /** A path as Apus sees it. */
    inside,
    /** Puts a folder, with what it holds, on a disk of 16 MB. */
    moveToSmallDisk(folder) {
      shell('cd "$1"; mount -t tmpfs -o size=16m,mode=700 none "$1"; cp -a . "$1"', folder);
      const filler = inside(join(folder, 'filler.swp'));
      return {
        fill: () => expect(() => writeFileSync(filler, Buffer.alloc(17e6))).toThrow('ENOSPC'),
        free: () => rmSync(filler),
      };
    },
    makeReadOnly: (folder) => shell('mount --bind "$1" "$1"; mount -o remount,bind,ro "$1"', folder),
    /** As an unplugged disk leaves its mount point. */
    makeEmpty: (folder) => shell('mount -t tmpfs none "$1"', folder),
    restore: (folder) => shell('umount -l "$1"', folder),
  };
}
