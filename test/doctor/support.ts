import { execFileSync } from 'node:child_process';

// Read by another process: closing a database's file in this one would drop its locks.
const inAnotherProcess = (script, ...args) =>
  JSON.parse(execFileSync(process.execPath, ['-e', script, ...args], { encoding: 'utf8' }));

const FILES = `fs.readdirSync(process.argv[1], { recursive: true }).map((name) => path.join(process.argv[1], name))
  .filter((file) => fs.lstatSync(file).isFile())`;

export const filesHolding = (folder, text) =>
  inAnotherProcess(
    `console.log(JSON.stringify(${FILES}.filter((file) => fs.readFileSync(file).includes(process.argv[2]))))`,
    ...[folder, text],
  );

/** Each file's mode and hash. */
export const fingerprint = (folder) =>
  inAnotherProcess(
    `console.log(JSON.stringify(Object.fromEntries(${FILES}.map((file) =>
      [file, fs.statSync(file).mode + require('node:crypto').hash('sha1', fs.readFileSync(file))]))))`,
    folder,
  );

export const findingsOf = async ({ call }, input = {}) => (await call('doctor.run', input)).findings;

/** All but what a healthy install can have too. */
export const troubleOf = async (apus, input) =>
  (await findingsOf(apus, input)).filter(({ remark }) => !remark);
export const idsOf = async (apus, input) => (await troubleOf(apus, input)).map(({ id }) => id);

/** A key that only its place in the config gives away. */
export const PLAIN_KEY = ['correct', 'horse', 'battery'].join('-');
