import { expect, onTestFinished, test } from 'vitest';
import { followSituation } from '../../src-main/desktop/situation.ts';
import { every, withJobs } from '../automation/jobs/support.ts';
import { talkingHome } from '../support/home.ts';

test("a notification leaves out Apus's own commands, and none of the model's words", async () => {
  const { host, call, model, add } = withJobs(await talkingHome());
  const told = [];
  onTestFinished(followSituation(host, { show() {}, tell: (text) => told.push(text) }));
  const { id } = await add(every(3600), { delivery: {} });
  const result = 'A swift came by. Its name is "apus apus", or in "apus notes" just swift.';
  model.willReply(result);
  await call('jobs.run', { id });
  await call('spend.setCap', { cap: 'background', dailyTokens: 1 });
  await call('jobs.run', { id });

  const { turns } = await call('sessions.get', { sessionKey: 'inbox' });
  expect(turns.map(({ isNotice }) => isNotice)).toEqual([undefined, true]);
  expect(turns[1].parts[0].text).toContain('"apus ');
  expect(told).toEqual([result, expect.not.stringContaining('"apus ')]);
});
