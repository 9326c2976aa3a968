import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { mockModel } from '../support/home.ts';
import { toolCall } from '../support/mock-model.ts';

export const KEY = 'decoy-key-0123456789';

export async function run(program, args, options) {
  const { stdout } = await promisify(execFile)(program, args, { maxBuffer: 2 ** 26, ...options });
  return stdout;
}

/** `apus` runs an installed command, with `KEY` in the variable MODEL_KEY, and gives what it printed. */
export async function doMainJob(apus) {
  const model = await mockModel({ auth: { apiKeys: [KEY] } });
  const json = async (...args) => JSON.parse(await apus(...args, '--json'));
  await apus('setup');
  await apus(
    'config',
    'set',
    'models.providers.mock',
    JSON.stringify({ baseUrl: model.baseUrl, apiKey: '${MODEL_KEY}' }),
  );
  await apus('config', 'set', 'agents.defaults.model', 'mock/test');
  model.willReply(toolCall('memory_save', { text: 'likes figs' }), 'I will remember.');
  expect(await apus('agent', '-m', 'I like figs')).toBe('I will remember.\n');
  expect((await json('memory', 'search', 'fig')).results.map(({ path }) => path)).toContainEqual(
    expect.stringMatching(/^memory\//),
  );
  await apus('backup', 'now');
  expect(await json('backup', 'status')).toMatchObject({ pending: [], commits: { 0: expect.anything() } });
  expect((await json('doctor')).findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  return model;
}
