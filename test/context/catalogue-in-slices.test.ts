import { expect, test } from 'vitest';
import { cataloguing } from '../../src-main/context/skill-catalogue.ts';
import { atOnce } from '../../src-main/contract/steps.ts';
import { recordCommand } from '../../src-main/workspace/command-changes.ts';
import { readyHome, setClock } from '../support/home.ts';

const by = { author: 'agent', turnId: 'turn' };
const skill = (name, description) => `---\nname: ${name}\ndescription: ${description}\n---\nSteps.\n`;
const describedIn = (catalogue) => catalogue.map(({ description }) => description);

/** Stops the catalogue after each of its first steps in turn, in a workspace with a skill that it has not read. */
async function atEachStep(check) {
  const apus = await readyHome();
  // So that every file's stamp is relied on.
  setClock(Date.now() + 60_000);
  const workspace = apus.host.workspace(undefined);
  apus.write('skills/a/SKILL.md', skill('a', 'Comes first.'));
  for (let count = 1; count <= 12; count++) {
    apus.write('skills/b/SKILL.md', skill('b', `Reviewed ${'!'.repeat(count)}`));
    const steps = cataloguing(workspace);
    const advance = (most) => {
      for (let left = most; left > 0; left--) steps.next();
    };
    const rewrite = () => apus.write('skills/b/SKILL.md', skill('b', 'Unreviewed.'));
    const catalogue = await check({ workspace, steps, advance, count, rewrite });
    expect(describedIn(catalogue)).not.toContain('Unreviewed.');
  }
}

test('a skill that a running command rewrites between two slices is not listed', () =>
  atEachStep(async ({ workspace, steps, advance, count, rewrite }) => {
    const { result } = await recordCommand(workspace, by, async () => {
      advance(count);
      rewrite();
      return atOnce(steps);
    });
    return result;
  }));

test('nor is it if the command begins and ends while the catalogue is made', () =>
  atEachStep(async ({ workspace, steps, advance, count, rewrite }) => {
    advance(1);
    await recordCommand(workspace, by, async () => (rewrite(), advance(count)));
    return atOnce(steps);
  }));
