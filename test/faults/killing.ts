// Kills a process again and again. The moment is a random step of its work: half of the kills land exactly there,
// and half up to 12 ms later, which is inside SQLite, git or a flush as often as not.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/home.ts';
import { launch, launchGateway } from './processes.ts';
import { dice, KILLS, report, SEED } from './scale.ts';

const KINDS = 7;
const WANTED = Math.ceil(KILLS / KINDS);
// A home is used for this many kills, so that damage can add up and the checks stay quick.
const KILLS_TO_A_HOME = 25;

const LEFT_BEHIND = { 'a git lock': /\.git\/.*\.lock$/, 'a temporary file': /\.apus-saving-/ };

const add = (counts, name) => counts.set(name, (counts.get(name) ?? 0) + 1);
const listed = (counts) =>
  [...counts]
    .sort((a, b) => b[1] - a[1])
    .map((each) => each.join(' '))
    .join(', ');

function checkDatabases({ state }) {
  for (const file of fs.globSync('{state,agents/*/agent}/*.sqlite*', { cwd: state })) {
    expect(file).not.toContain('damaged');
    if (!file.endsWith('.sqlite')) continue;
    const database = new Sqlite(join(state, file), { readonly: true, timeout: 15_000 });
    expect(database.pragma('integrity_check', { simple: true })).toBe('ok');
    database.close();
  }
}

/** `series` makes a home, and gives the function that kills once in it and says whether that was in mid-work. */
function killTest(title, series) {
  test.skipIf(process.platform === 'win32')(title, { timeout: 60_000 + WANTED * 30_000 }, async () => {
    const random = dice(title);
    const [places, left] = [new Map(), new Map()];
    let [tries, landed, once] = [0, 0, undefined];
    for (; landed < WANTED; tries++) {
      expect(tries, 'Too many kills came after the work was over.').toBeLessThan(WANTED * 2 + 10);
      once ??= await series(random);
      const [share, holds, lateMs, withGit] = [1000, 2, 12, 2].map(random.below);
      const tripIn = (steps) => ({ step: 1 + Math.floor((share * steps) / 1000), holds: holds === 1 });
      let place;
      async function strike(running) {
        place = await Promise.race([running.tripped, running.ended.then(() => undefined)]);
        if (!holds) await sleep(lateMs);
        const ending = await running.kill(withGit === 1);
        const names = fs.readdirSync(running.state, { recursive: true });
        for (const [what, pattern] of Object.entries(LEFT_BEHIND))
          if (names.some((name) => pattern.test(name))) add(left, what);
        return ending;
      }
      const isLast = landed === WANTED - 1 || (tries + 1) % KILLS_TO_A_HOME === 0;
      const wasInMidWork = await once({ tripIn, strike, isLast }).catch((error) => {
        const how = `${holds ? 'at' : `${lateMs} ms after`} ${place}${withGit ? ', git too' : ''}`;
        error.message = `Seed ${SEED}, kill ${tries + 1} (${how}): ${error.message}`;
        throw error;
      });
      if (isLast) once = undefined;
      if (!wasInMidWork) continue;
      landed++;
      add(places, place);
    }
    report(
      `${title}: ${landed} in mid-work, of ${tries}.\n  Left behind: ${listed(left)}\n  At: ${listed(places)}`,
    );
  });
}

/**
 * `prepare` gives a home, its `workers` and its `check`. Each worker is called over and over until the kill, and
 * notes what was acknowledged; `check` gets the next gateway. `steps` spans at least one whole round of work.
 */
export const killGateway = (title, steps, prepare) =>
  killTest(title, async (random) => {
    const { apus, workers, check, begin } = await prepare(random);
    await apus.host.close();
    let gateway = await launchGateway(apus);
    return async ({ tripIn, strike, isLast }) => {
      const doomed = gateway;
      await begin?.(doomed);
      const working = doomed.order({ trip: tripIn(steps) }).then(() =>
        Promise.allSettled(
          workers.map(async (work) => {
            for (;;) await work(doomed);
          }),
        ),
      );
      // Every worker ends in a lost connection. Anything else is a fault.
      const stopped = working.then(
        (all) =>
          all
            .map(({ reason }) => reason)
            .filter((error) => !/^(fetch failed|terminated)$/.test(error.message)),
        () => [],
      );
      void stopped.then((faults) => faults.length > 0 && doomed.kill());
      let wasBusy;
      const { stderr, signal } = await strike({
        ...doomed,
        kill: (withGit) => ((wasBusy = doomed.unanswered() > 0), doomed.kill(withGit)),
      });
      expect([await stopped, stderr, signal]).toEqual([[], '', 'SIGKILL']);
      gateway = await launchGateway(apus);
      await check(gateway);
      checkDatabases(apus);
      if (isLast) {
        const { findings } = await gateway.call('doctor.run');
        expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
        expect((await gateway.kill()).stderr).toBe('');
      }
      return wasBusy;
    };
  });

/** Killed and run again, a command must end as it does when left alone. `outcome` describes the home. */
export const killCommand = (title, args, prepare) =>
  killTest(title, async () => {
    const { apus, outcome, whileCut } = await prepare();
    await apus.host.close();
    const pristine = join(scratchFolder(), 'home');
    const copy = (from, to) =>
      fs.cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
    copy(apus.home, pristine);
    const modes = fs.readdirSync(apus.home, { recursive: true }).map((name) => join(apus.home, name));
    const before = modes.map((path) => fs.statSync(path).mode);
    async function finish() {
      const { code, stderr, steps } = await launch(apus, args).ended;
      expect([code, stderr]).toEqual([0, '']);
      const found = { ...(await outcome()), keys: [] };
      // The keychain is no part of the home that is put back.
      const { secrets } = apus.host;
      for (const name of await secrets.storedNames()) {
        found.keys.push([name, await secrets.stored(name)]);
        await secrets.remove(name);
      }
      expect(found.keys.length).toBeGreaterThan(0);
      checkDatabases(apus);
      await apus.host.close();
      return { steps, found };
    }
    const alone = await finish();
    return async ({ tripIn, strike }) => {
      fs.rmSync(apus.home, { recursive: true, maxRetries: 5 });
      copy(pristine, apus.home);
      modes.forEach((path, at) => fs.chmodSync(path, before[at]));
      const { signal } = await strike(launch(apus, args, { order: { trip: tripIn(alone.steps) } }));
      whileCut?.(alone.found);
      expect((await finish()).found).toEqual(alone.found);
      return signal === 'SIGKILL';
    };
  });
