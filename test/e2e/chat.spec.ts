import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { toolCall } from '../support/mock-model.ts';
import { expect, test } from './fixtures.ts';

const LONG_REPLY = `Once upon a time ${'and then some more '.repeat(1000)}`;

test('what a model writes stays text: nothing runs and nothing loads', async ({ apus, model }) => {
  const { chat, page } = await apus.launchReady();
  const markup = [
    `<script>document.title = 'ran'</script>`,
    `<img src="${model.baseUrl}/tag.png" onerror="document.title = 'ran'">`,
  ];
  model.willReply(
    [...markup, `![chart](${model.baseUrl}/chart.png)`, `[click](javascript:document.title='ran')`].join(
      '\n\n',
    ),
  );
  await chat.ask('Show me');

  for (const text of markup) await expect(chat.reply).toContainText(text);
  await expect(chat.reply.getByRole('paragraph').locator('img, script')).toHaveCount(0);
  await expect(chat.reply.getByRole('link')).toHaveText([`${model.baseUrl}/tag.png`, 'Image: chart']);
  await expect(page).toHaveTitle('Apus');
  expect(model.server.getRequests().filter(({ path }) => path.endsWith('.png'))).toEqual([]);
});

test('a change to the soul waits for approval', async ({ apus, model }) => {
  const window = await apus.launchReady();
  const soul = apus.read('SOUL.md');
  for (const [decision, expected] of [
    ['Reject', soul],
    ['Approve', soul.replace('# Soul', '# Gentle soul')],
  ]) {
    model.willReply(
      toolCall('read', { path: 'SOUL.md' }),
      toolCall('edit', { path: 'SOUL.md', oldText: '# Soul', newText: '# Gentle soul' }),
    );
    await window.go('Chat');
    await window.chat.ask(`Be gentler, and I will ${decision} it`);
    await expect(window.chat.tool('Edit SOUL.md')).toContainText('Proposed');
    await expect(window.link('Activity')).toContainText('1');
    expect(apus.read('SOUL.md')).toBe(soul);

    await window.chat.tool('Edit SOUL.md').getByRole('button', { name: 'Review' }).click();
    await expect(window.page.getByRole('article', { name: 'Proposal' }).getByRole('insertion')).toHaveText(
      '# Gentle soul',
    );
    await window.button(decision).click();
    await expect(window.link('Activity')).toHaveText('Activity');
    expect(apus.read('SOUL.md')).toBe(expected);
  }
});

test('a stopped, failed or interrupted reply says so, and conversations stay apart', async ({
  apus,
  model,
}) => {
  const window = await apus.launchReady();
  const { chat } = window;

  model.willReply(LONG_REPLY);
  await chat.send('Tell me a story');
  await expect(chat.reply).toContainText('Once upon a time');
  await window.go('Backup');
  await window.go('Chat');
  await window.button('Stop reply').click();
  await expect(chat.reply).toContainText('This reply was stopped');

  model.server.nextRequestError(400, { message: 'This model has been retired' });
  await chat.ask('Try another');
  await expect(chat.reply.getByRole('alert')).toContainText('This model has been retired');

  model.willReply(LONG_REPLY);
  await window.button('Send again').click();
  await expect(chat.reply).toContainText('Once upon a time');
  process.kill(apus.gateway().pid, 'SIGKILL');
  await expect(chat.reply).toContainText('This reply was cut off');

  await window.button('New conversation').click();
  await chat.ask('Something else');
  await expect(chat.messages).toHaveText(['Something else']);
  await expect(chat.conversations).toHaveText([/Something else/, /Tell me a story/]);
  await chat.conversations.last().click();
  await expect(chat.messages).toHaveText(['Tell me a story', 'Try another', 'Try another']);
});

test('a long conversation opens at its end, and earlier messages can be shown', async ({ apus }) => {
  const window = await apus.launchReady();
  const texts = Array.from({ length: 53 }, (_, index) => `Message ${index + 1}`);
  for (const text of texts) await apus.call('chat.send', { text });
  await expect(window.chat.messages).toHaveText(texts);

  await window.page.reload();
  await expect(window.chat.messages).toHaveText(texts.slice(-50));
  await expect(window.chat.reply).toBeInViewport();
  await window.button('Show earlier messages').click();
  await expect(window.chat.messages).toHaveText(texts);
  await expect(window.button('Show earlier messages')).toBeHidden();
});

test('a command that needs more waits for the owner, in the chosen folder, even past a closed window', async ({
  apus,
  model,
}) => {
  let window = await apus.launchReady();
  const project = join(apus.home, 'Taxes');
  mkdirSync(project);
  const shot = (name) => window.page.screenshot({ path: test.info().outputPath(`${name}.png`) });
  await window.button('Works in its workspace').click();
  await window.button('Taxes').click();
  await expect(window.dialog.getByRole('textbox')).toHaveValue(project);
  await shot('picker');
  await window.button('Work here').click();
  await expect(window.button('Works in Taxes')).toBeVisible();

  const server = createServer((_, response) => response.end('served'))
    .listen(0, '127.0.0.1')
    .unref();
  await once(server, 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  model.willReply(toolCall('exec', { command: `curl -sS ${host} > rates.txt`, hosts: [host] }));
  await window.chat.send('Fetch the rates');
  await expect(window.chat.tool('Approval')).toContainText(`Let this command reach ${host}?`);
  await apus.closeWindow();
  window = await apus.windowOpenedBy(() => apus.launchSecond());
  await expect(window.chat.tool('Approval')).toBeVisible();
  await shot('approval');
  await window.button('Always allow').click();
  await expect(window.chat.reply).toContainText('Noted.');
  expect(readFileSync(join(project, 'rates.txt'), 'utf8')).toBe('served');

  await window.settings('Safety');
  await expect(window.main).toContainText('The sandbox works');
  await window.main.getByText('Not in my chats').click();
  await expect.poll(() => readFileSync(apus.config, 'utf8')).toContain('non-main');
  await window.button('Take back').scrollIntoViewIfNeeded();
  await shot('safety');
  await window.button('Take back').click();
  await expect(window.main).toContainText('Nothing yet');

  const closed = Promise.withResolvers();
  model.willReply(() => closed.promise.then(() => toolCall('exec', { command: 'true' })));
  await window.go('Chat');
  await window.chat.send('Run it');
  await apus.closeWindow();
  const token = readFileSync(join(apus.state, 'state', 'gateway.token'), 'utf8').trim();
  const request = { method: 'POST', body: '{}', headers: { authorization: `Bearer ${token}` } };
  const presence = async () => (await fetch(`${apus.gateway().url}/api/approvals.attend`, request)).json();
  await expect.poll(presence).toEqual({ isWindowOpen: false });
  closed.resolve();
  await expect.poll(() => model.requests.at(-1).messages.at(-1).content).toContain('no one is there');
});

test("a reply's changes can be undone, and an outside edit is shown or pauses the agent", async ({
  apus,
  model,
}) => {
  const window = await apus.launchReady();
  const { chat } = window;
  apus.write('list.md', 'milk');
  apus.write('SOUL.md', 'Be blunt.');
  model.willReply(toolCall('exec', { command: 'mv list.md old.md' }));
  await chat.ask('Tidy up');
  await expect(chat.reply.getByRole('status')).toContainText('SOUL.md');
  await window.button('Undo these changes').click();
  for (const name of ['list.md', 'old.md']) await expect(window.dialog).toContainText(name);
  await window.button('Undo all of it').click();
  await expect(chat.reply).toContainText('Changes undone');
  expect(apus.read('list.md')).toBe('milk');

  await apus.call('config.set', { key: 'integrity.mode', value: 'enforce' });
  await chat.draft.fill('And now?');
  await chat.sendButton.click();
  const paused = window.main.getByRole('status').filter({ hasText: 'Your message is kept' });
  await expect(paused).toBeVisible();
  await window.page.screenshot({ path: test.info().outputPath('paused.png') });
  await paused.getByRole('button', { name: 'Open Activity' }).click();
  await expect(window.main.getByRole('heading', { name: 'Activity' })).toBeVisible();
  await window.go('Chat');
  await expect(chat.draft).toHaveValue('And now?');
});

test('a conversation takes a picture and a message during a turn, is compacted, found, renamed and deleted', async ({
  apus,
  model,
}) => {
  const window = await apus.launchReady();
  const { chat, page } = window;
  const shot = (name) => page.screenshot({ path: test.info().outputPath(`${name}.png`) });
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 200, height: 90 } });
  await page.locator('input[type=file]').setInputFiles({ name: 'map.png', mimeType: 'image/png', buffer });
  await expect(window.button('Remove map.png')).toBeVisible();
  const held = Promise.withResolvers();
  model.willReply(() => held.promise, 'It is by the lake.', 'Good choice.', 'I’ll remember that.');
  await chat.send('We chose the boathouse');
  await chat.send('Remember it');
  await expect(chat.reply).toContainText('Waiting for its turn');
  await expect(page.getByRole('img', { name: 'map.png' })).toBeVisible();
  await shot('queued');
  held.resolve(toolCall('spawn', { task: 'Find out where the boathouse is' }));
  await expect(chat.reply).toContainText('I’ll remember that.');
  await expect(page.getByRole('log')).not.toContainText('Saved');
  await window.button('See its work').click();
  await expect(page.getByRole('dialog')).toContainText('It is by the lake.');
  await shot('helper');
  await window.button('Close').click();

  const error = { message: 'The prompt is too long.', code: 'context_length_exceeded' };
  model.willReply({ error, status: 400 }, 'Nothing', 'A venue was chosen.');
  await chat.ask('What next?');
  await page
    .getByRole('note')
    .getByRole('button', { name: /Compacted.*Nothing was saved/ })
    .click();
  await expect(page.getByRole('note')).toContainText('A venue was chosen.');
  await shot('compacted');

  await window.button('Rename conversation').click();
  await page.getByLabel('Name', { exact: true }).fill('Wedding');
  await page.keyboard.press('Enter');
  await expect(chat.conversations).toHaveText([/Wedding/]);
  await window.button('New conversation').click();
  await page.getByRole('searchbox').fill('CHOSE boathouse');
  await page.getByRole('list', { name: 'Search results' }).getByRole('button', { name: 'Wedding' }).click();
  await expect(chat.messages.first()).toBeInViewport();
  await shot('found');

  await window.button('Delete conversation').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(chat.conversations).toHaveText([/No messages yet/]);
  await expect(chat.messages).toHaveCount(0);
});
