import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { CLI, emptyHome, talkingHome } from '../support/home.ts';

test('the help sorts the commands under headings, and reaches a command within a group', async () => {
  const apus = emptyHome();
  const { stdout } = await apus.run(['--help']);
  expect(stdout).toMatch(/^Start here:\n {2}onboard /m);
  expect(stdout).not.toMatch(/^Commands:/m);
  expect((await apus.run(['help', 'cron', 'add'])).stdout).toMatch(/^Usage: apus cron add /);
});

test('a group alone gives its overview, and a misspelt command is still named', async () => {
  const apus = emptyHome();
  expect(JSON.parse((await apus.run(['agents', '--json'])).stdout).agents).toMatchObject([{ id: 'main' }]);
  expect(await apus.run(['background', 'sttus'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Did you mean status?'),
  });
});

test('a reader that has gone is no failure, for remarks either', async () => {
  const apus = emptyHome();
  await apus.run(['setup']);
  const child = spawn(process.execPath, [CLI, 'background'], { env: apus.env });
  child.stdout.destroy();
  child.stderr.destroy();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('what a newcomer types first is understood, and a slip is not sent to the model', async () => {
  const { run, json, model } = await talkingHome();
  expect((await run(['agent', 'Hello', 'there'])).stdout).toBe('Noted.\n');
  expect((await json('sessions', 'show')).turns).toMatchObject([{ text: 'Hello there' }]);
  expect(await json('status')).toEqual({ state: 'stopped' });
  expect((await run(['agent', 'list'])).stderr).toContain('apus agents list');
  expect((await run(['agent', '-m', 'Hello', 'there'])).stderr).toContain('in quotes');
  expect((await run(['onboard', '--base-url', 'somewhere'])).stderr).toMatch(/^--base-url: use an address/);
  expect(model.requests).toHaveLength(1);
});
