import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { storeConversations } from '../support/long-conversation.ts';
import { toolCall } from '../support/mock-model.ts';
import { expect, test } from './fixtures.ts';
import { checkLooks } from './support/looks.ts';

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
  await window.button('Try again').click();
  await expect(chat.reply).toContainText('Once upon a time');
  process.kill(apus.gateway().pid, 'SIGKILL');
  await expect(chat.reply).toContainText('This reply was cut off');

  await window.button('New conversation').click();
  await chat.ask('Something else');
  await expect(chat.messages).toHaveText(['Something else']);
  await expect(chat.conversations).toHaveText([/Something else/, /Tell me a story/]);
  await chat.conversations.last().click();
  await expect(chat.messages).toHaveText(['Tell me a story', 'Try another']);
  await window.button('Show the earlier try').click();
  await expect(window.main).toContainText('This model has been retired');
});

test('a long conversation opens at its end, scrolls to its start, and draws only what is near', async ({
  apus,
}) => {
  const window = await apus.launchReady();
  const { chat, page } = window;
  storeConversations(apus.state, { turns: 160, conversations: 100 });
  await page.reload();
  await expect(chat.message('Message 160')).toBeInViewport();
  await expect(async () => {
    await page.getByRole('log').evaluate((log) => log.parentElement.scrollTo(0, -log.scrollHeight));
    await expect(chat.message('Message 1')).toBeInViewport({ timeout: 500 });
  }).toPass();
  await expect.poll(() => chat.messages.count()).toBeLessThan(40);
  await window.button('Go to the latest message').click();
  await expect(chat.message('Message 160')).toBeInViewport();

  await chat.conversations.nth(59).scrollIntoViewIfNeeded();
  await expect(chat.conversations).toHaveCount(101);
  await page.reload();
  await page.getByRole('searchbox').fill('Message 77');
  await page.getByRole('list', { name: 'Search results' }).getByRole('button').waitFor();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(chat.message('Message 77')).toBeInViewport();
});

test('a reply streams without redrawing what is finished, and shows its tools, changes and receipt', async ({
  apus,
  model,
}) => {
  const window = await apus.launchReady();
  const { chat, page } = window;
  await window.button('No persona').click();
  await expect(window.dialog.getByRole('listitem').nth(1)).toBeVisible();
  apus.write('personas/pirate.md', 'Speak of the sea.');
  await page.keyboard.press('Escape');
  await window.button('No persona').click();
  await page.keyboard.type('pir');
  await expect(window.dialog.getByRole('listitem')).toHaveText([/Pirate/]);
  await page.keyboard.press('Enter');
  await page.getByTitle('Choose a model').click();
  const other = window.dialog.getByRole('listitem').last();
  await expect(other).toContainText('From local');
  const [name] = (await other.innerText()).split('\n');
  await other.click();
  await expect(window.dialog).toBeHidden();

  const picture = [...(await page.screenshot({ clip: { x: 0, y: 0, width: 200, height: 90 } }))];
  await chat.hand('paste', 'map.png', picture);
  await expect(window.button('Remove map.png')).toBeVisible();
  await chat.hand('drop', 'notes.docx', [1, 2, 3]);
  await expect(window.main.getByRole('alert')).toContainText('notes.docx is not a PNG');
  await chat.hand('drop', 'ticket.pdf', [...Buffer.from('%PDF-1.4')]);
  await expect(window.button('Remove ticket.pdf')).toBeVisible();

  const plan =
    '## Friday in Porto\n\nTake the **early ferry**.\n\n| Time | Plan |\n| --- | --- |\n| 8:10 | Ferry |\n\n- Raincoat\n- Tickets';
  model.willReply(
    toolCall('memory_search', { query: 'Porto' }),
    toolCall('cron', { action: 'list', name: null }),
    toolCall('user_directive', { text: 'Prefer ferries to planes' }),
    { content: plan, usage: { prompt_tokens: 2400, completion_tokens: 60 } },
  );
  await page.evaluate(() => {
    globalThis.headings = new Set();
    const note = () =>
      document.querySelector('.markdown:has(p) h2') && headings.add(document.querySelector('.markdown h2'));
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true });
  });
  await chat.ask('Plan Friday. I prefer ferries to planes.');
  await expect(chat.reply.getByRole('listitem')).toHaveText(['Raincoat', 'Tickets']);
  expect(await page.evaluate(() => headings.size)).toBe(1);
  expect(model.requests.at(-1).model).toBe(name);
  expect(model.lastPrompt()).toContain('Speak of the sea.');
  await expect(page.getByRole('img', { name: 'map.png' })).toBeVisible();
  for (const card of ['Search memory for Porto', 'Look at your schedules', 'Note your preference'])
    await expect(chat.tool(card)).toBeVisible();
  await expect(chat.tool('Changes').getByRole('insertion').last()).toContainText('Prefer ferries');
  await window.button('Copy reply').click();
  await expect.poll(() => apus.inMain(({ clipboard }) => clipboard.readText())).toBe(plan);

  await window.button('What was sent').click();
  for (const part of ['personas/pirate.md', 'Descriptions of its tools', 'Your message', 'Cost'])
    await expect(window.dialog).toContainText(part);
});

test('a command that needs more waits for the owner, in the chosen folder, even past a closed window', async ({
  apus,
  model,
}) => {
  test.skip(process.platform === 'win32', 'Windows has no sandbox.');
  let window = await apus.launchReady();
  const project = join(apus.home, 'Taxes');
  mkdirSync(project);
  await window.button('Works in its workspace').click();
  await window.button('Taxes').click();
  await expect(window.dialog.getByRole('textbox')).toHaveValue(project);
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
  await window.button('Always allow').click();
  await expect(window.chat.reply).toContainText('Noted.');
  expect(readFileSync(join(project, 'rates.txt'), 'utf8')).toBe('served');

  await window.settings('Safety');
  await expect(window.main).toContainText('The sandbox works');
  await window.main.getByText('Not in my chats').click();
  await expect.poll(() => readFileSync(apus.config, 'utf8')).toContain('non-main');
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
  test.skip(process.platform === 'win32', 'Windows has no sandbox.');
  const window = await apus.launchReady();
  const { chat } = window;
  apus.write('list.md', 'milk');
  apus.write('SOUL.md', 'Be blunt.');
  model.willReply(toolCall('exec', { command: 'mv list.md old.md' }));
  await chat.ask('Tidy up');
  await expect(chat.reply.getByRole('status')).toContainText('SOUL.md');
  await expect(chat.tool('Changes')).toContainText('Changed 2 files');
  await window.button('Undo these changes').click();
  for (const name of ['list.md', 'old.md']) await expect(window.dialog).toContainText(name);
  await window.button('Undo all of it').click();
  await expect(chat.reply).toContainText('Changes undone');
  expect(apus.read('list.md')).toBe('milk');
  await window.page.reload();
  await expect(chat.reply).toContainText('Changes undone');

  await apus.call('config.set', { key: 'integrity.mode', value: 'enforce' });
  await chat.draft.fill('And now?');
  await chat.sendButton.click();
  const paused = window.main.getByRole('status').filter({ hasText: 'Your message is kept' });
  await expect(paused).toBeVisible();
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
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 200, height: 90 } });
  await page.locator('input[type=file]').setInputFiles({ name: 'map.png', mimeType: 'image/png', buffer });
  await expect(window.button('Remove map.png')).toBeVisible();
  const held = Promise.withResolvers();
  model.willReply(() => held.promise, 'It is by the lake.', 'Good choice.', 'I’ll remember that.');
  await chat.send('We chose the boathouse');
  await chat.send('Remember it');
  await expect(chat.reply).toContainText('Waiting for its turn');
  await expect(page.getByRole('img', { name: 'map.png' })).toBeVisible();
  await chat.send('Never mind');
  await chat.reply.getByRole('button', { name: 'Cancel' }).click();
  await expect(chat.draft).toHaveValue('Never mind');
  await expect(chat.messages).toHaveText(['We chose the boathouse', 'Remember it']);
  held.resolve(toolCall('spawn', { task: 'Find out where the boathouse is' }));
  await expect(chat.reply).toContainText('I’ll remember that.');
  await expect(page.getByRole('log')).not.toContainText('Saved');
  await window.button('See its work').click();
  await checkLooks(window.page, 'helper');
  await expect(page.getByRole('dialog')).toContainText('It is by the lake.');
  await window.button('Close').click();

  const error = { message: 'The prompt is too long.', code: 'context_length_exceeded' };
  model.willReply({ error, status: 400 }, 'Nothing', 'A venue was chosen.');
  await chat.ask('What next?');
  await page
    .getByRole('note')
    .getByRole('button', { name: /Compacted.*Nothing was saved/ })
    .click();
  await expect(page.getByRole('note')).toContainText('A venue was chosen.');

  await window.button('Rename conversation').click();
  await page.getByLabel('Name', { exact: true }).fill('Wedding');
  await page.keyboard.press('Enter');
  await expect(chat.conversations).toHaveText([/Wedding/]);
  await window.button('New conversation').click();
  await page.getByRole('searchbox').fill('CHOSE boathouse');
  await page.getByRole('list', { name: 'Search results' }).getByRole('button', { name: 'Wedding' }).click();
  await expect(chat.messages.first()).toBeInViewport();

  await window.button('Delete conversation').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(chat.conversations).toHaveText([/No messages yet/]);
  await expect(chat.messages).toHaveCount(0);
});
