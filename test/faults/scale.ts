// How much of each check runs. `npm run faults` sets these; without them it is the short form, the same each time.
import { hash } from 'node:crypto';

const setting = (name, short) => Number(process.env[`FAULTS_${name}`] ?? short);

export const SEED = setting('SEED', 1);
export const KILLS = setting('KILLS', 14);
export const SOAK_SECONDS = setting('SOAK_SECONDS', 0);
export const PROPERTY_RUNS = setting('PROPERTY_RUNS', 60);

/** Each `name` has a sequence of its own, so one check can be repeated alone. */
export function dice(name) {
  let throws = 0;
  const below = (limit) =>
    Math.floor((hash('sha1', `${SEED} ${name} ${throws++}`, 'buffer').readUInt32BE() / 2 ** 32) * limit);
  return { below, pick: (all) => all[below(all.length)] };
}

export const report = (line) => void (process.env.FAULTS_SEED && process.stdout.write(`${line}\n`));
