// The long form of test/faults/. Arguments go to Vitest, and a FAULTS_ variable that is set already wins.
import { randomInt } from 'node:crypto';
import { failPlainly, runForeground } from './lib/shell.js';

failPlainly();
const env = {
  FAULTS_SEED: String(randomInt(1_000_000)),
  FAULTS_KILLS: '1000',
  FAULTS_SOAK_SECONDS: '1200',
  FAULTS_PROPERTY_RUNS: '2000',
  ...process.env,
};
console.log(`To repeat this run, set FAULTS_SEED=${env.FAULTS_SEED}`);
const given = process.argv.slice(2);
const args = ['scripts/test.ts', 'unit', '--maxWorkers=4', ...(given.length > 0 ? given : ['test/faults/'])];
process.exitCode = await runForeground(process.execPath, args, { env });
