import { dirname, join } from 'node:path';
import { secretSpans } from '../config/masked-text.ts';
import { finding, remark, withFix, type Check } from './check.ts';
import { configFile } from './config-file.ts';
import { databasesOf } from './database-check.ts';
import { modeOf, setMode } from './plan/disk-steps.ts';

export const checkPermissions: Check = (patient) => {
  // Windows guards files by access lists, and a home folder's are its owner's alone.
  if (process.platform === 'win32') return { findings: [] };
  const { paths } = patient;
  const databases = databasesOf(paths).flatMap(({ file }) => [file, `${file}-wal`]);
  const isPrivate = new Map([
    ...[paths.root, dirname(paths.database), join(paths.root, 'agents'), dirname(paths.gatewayLog)].map(
      (folder) => [folder, false] as const,
    ),
    [paths.config, secretSpans(configFile(patient).text, false).length > 0],
    ...[paths.gatewayToken, ...databases].map((file) => [file, true] as const),
  ]);
  const findings = [...isPrivate].flatMap(([path, holdsPrivate]) => {
    const mode = modeOf(path) ?? 0;
    if (!(mode & 0o077)) return [];
    const can = mode & 0o002 ? 'change' : 'read';
    const message = `Other users of this computer may be able to ${can} ${path} (its permissions are ${mode.toString(8)}).`;
    // A file made by hand is readable by all, which is no harm while there is nothing private in it.
    const found =
      holdsPrivate || mode & 0o002
        ? finding('config.permissions', 'warning', message, { path })
        : remark('config.permissions', 'loose permissions', message, { path });
    return withFix(found, `Make ${path} yours alone`, [setMode(path, mode & ~0o077)]);
  });
  return { findings };
};
