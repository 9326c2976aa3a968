import { statfsSync, statSync } from 'node:fs';
import { ifPresent } from '../platform/files.ts';
import { finding, type Check } from './check.ts';
import { configFile } from './config-file.ts';

const [TOO_LITTLE_MB, LITTLE_MB] = [50, 500];

export const checkDisks: Check = (patient) => {
  const workspaces =
    'config' in configFile(patient).parsed ? patient.agents().map(({ workspace }) => workspace) : [];
  const disks = new Map(
    [...workspaces, patient.paths.root].map((path) => [ifPresent(() => statSync(path).dev), path]),
  );
  disks.delete(undefined);
  const findings = [...disks.values()].flatMap((path) => {
    const { bavail, bsize, blocks } = statfsSync(path);
    const freeMb = Math.floor((bavail * bsize) / 1e6);
    // Some network disks report no size at all.
    if (blocks === 0 || freeMb >= LITTLE_MB) return [];
    const message = `The disk that holds ${path} has only ${freeMb} MB free. Free some space, or Apus will be unable to save.`;
    return finding('storage.disk-space', freeMb < TOO_LITTLE_MB ? 'error' : 'warning', message, { path });
  });
  return { findings };
};
