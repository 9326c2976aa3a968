import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { toolCall } from '../support/mock-model.ts';
import { filesHolding } from '../support/scratch-home.ts';
import { expect, test } from './fixtures.ts';
import { familyOf, isAlive, parentOf } from './support/processes.ts';
import { chooseFromTray } from './support/tray.ts';

const TIME_ZONE = 'Pacific/Auckland';

test.skip(process.platform !== 'linux', 'The clicks on the tray need the Linux test desktop.');

test('from first launch to an agent that talks, remembers and is backed up', async ({
  apus,
  model,
  apiKey,
}) => {
  let window = await apus.launch();

  await test.step('a test turn proves the model, and its key goes into the keychain', async () => {
    model.willReply('Ready.', toolCall('save_note', { text: 'hello' }), 'OK', 'I am new. What is your name?');
    await window.button('Create a new agent').click();
    await window.onboarding.connect(apus.connection);
    await expect(window.chat.reply).toContainText('I am new. What is your name?');
    await expect(window.chat.messages).toHaveCount(0);
    await expect(window.main).toContainText('Your key is in this computer’s keychain.');
    const stored = execFileSync('secret-tool', ['search', '--all', 'service', 'apus'], {
      encoding: 'utf8',
      stdio: 'pipe',
    });
    expect(stored).toContain(`secret = ${apiKey}`);
  });

  await test.step('the workspace is seeded and committed', async () => {
    const seeded = ['.gitignore', 'AGENTS.md', 'BOOTSTRAP.md', 'IDENTITY.md', 'SOUL.md', 'USER.md'];
    expect(apus.git('ls-tree', '--name-only', 'HEAD').trim().split('\n')).toEqual(seeded);
    expect(apus.git('rev-list', '--count', 'HEAD').trim()).toBe('1');
    expect(apus.read('.gitignore').split('\n')).toEqual(
      expect.arrayContaining(['.DS_Store', '.env', '**/*.key', '**/*.pem', '**/secrets*']),
    );
  });

  await test.step('the ritual writes identity, soul and profile', async () => {
    const { onboarding } = window;
    const answers = {
      name: 'Wren',
      vibe: 'Calm and precise',
      emoji: '🦉',
      userName: 'Zoë',
      timezone: TIME_ZONE,
    };
    model.willReply(toolCall('note_answers', { userName: 'Zoë', name: '', vibe: null }), 'And who am I?');
    await window.chat.ask('I am Zoë');
    expect(model.requests.at(-1).messages.at(-1).content).toContain('Noted: userName.');
    await expect(onboarding.identityCard).toContainText('Hello, Zoë. Who am I?');
    await expect(window.button('Confirm')).toBeDisabled();
    await onboarding.files.getByText('USER.md').click();
    await expect(window.dialog).toContainText('Call them Zoë.');
    await window.button('Close').click();

    model.willReply(toolCall('finish_ritual', answers), 'If that looks right, confirm it.');
    await window.chat.ask('Wren, a calm owl');
    await expect(onboarding.identityCard).toContainText('Hello, Zoë. I’m Wren.');
    expect(apus.read('IDENTITY.md')).not.toContain('Wren');
    await window.button('Confirm').click();
    await window.button('Start chatting').click();
    expect(apus.cli('history', 'IDENTITY.md').changes[0].author).toBe('agent');

    await expect(window.sidebar).toContainText('Wren');
    expect(apus.read('IDENTITY.md')).toMatch(/Wren[^]*Calm and precise[^]*🦉/);
    expect(apus.read('SOUL.md')).toContain('Calm and precise');
    expect(apus.read('USER.md')).toContain('Zoë');
    expect(apus.read('USER.md')).toContain(TIME_ZONE);
    expect(existsSync(apus.path('BOOTSTRAP.md'))).toBe(false);
  });

  await test.step('the gateway is a child of the app, and the tray stops and starts it', async () => {
    await expect(window.gatewayState).toHaveText('Your agent is ready');
    const { pid } = apus.gateway();
    expect(parentOf(pid)).toBe(apus.pid);

    await chooseFromTray('gateway');
    await expect(window.gatewayState).toHaveText('Your agent is stopped');
    await expect.poll(() => isAlive(pid)).toBe(false);

    await chooseFromTray('gateway');
    await expect(window.gatewayState).toHaveText('Your agent is ready');
    expect(parentOf(apus.gateway().pid)).toBe(apus.pid);
  });

  await test.step('closing the window leaves the gateway running, and the tray brings the window back', async () => {
    const { pid, url } = apus.gateway();
    await apus.closeWindow();
    expect((await fetch(new URL('/health', url))).status).toBe(200);
    window = await apus.windowOpenedBy(() => chooseFromTray('open'));
    await expect(window.gatewayState).toHaveText('Your agent is ready');
    expect(apus.gateway().pid).toBe(pid);
  });

  await test.step('the agent streams its reply, reads, writes and remembers', async () => {
    const { chat } = window;
    apus.write('notes/trip.md', 'The ferry leaves at 07:40.\n');
    model.willReply(
      toolCall('read', { path: 'notes/trip.md' }),
      toolCall('write', { path: 'notes/packing.md', content: '- Raincoat\n' }),
      toolCall('memory_save', { text: 'Zoë takes the early ferry.' }),
      `Your list is **ready**. ${'Bring a raincoat. '.repeat(15)}Safe travels.`,
    );
    const frames = await chat.recordFrames();
    await chat.ask('Plan my trip');

    await expect(chat.reply).toContainText('Safe travels.');
    await expect(chat.reply.getByRole('strong').first()).toHaveText('ready');
    const partial = (await frames.jsonValue()).filter(
      (text) => text.includes('Your list') && !text.includes('Safe travels.'),
    );
    expect(new Set(partial).size).toBeGreaterThan(1);

    expect(model.lastPrompt()).toContain('You are Wren');
    expect(JSON.stringify(model.requests.at(-1).messages)).toContain('The ferry leaves at 07:40.');
    await expect(chat.tool('Read notes/trip.md')).not.toContainText('Saved');
    await expect(chat.tool('Write notes/packing.md')).toContainText('Saved');
    await expect(chat.tool('Remember')).toContainText('Saved');
    expect(apus.read('notes/packing.md')).toBe('- Raincoat\n');
    const today = new Date().toLocaleDateString('sv', { timeZone: TIME_ZONE });
    expect(apus.read(`memory/${today}.md`)).toContain('Zoë takes the early ferry.');

    await window.button('What was sent').click();
    await window.button('The exact prompt').click();
    await expect(window.dialog).toContainText(model.lastPrompt());
    await window.button('Close').click();
  });

  await test.step('the conversation survives a killed gateway', async () => {
    const { pid } = apus.gateway();
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => apus.gateway()?.pid ?? pid).not.toBe(pid);
    // A fresh page has only what was stored.
    await window.page.reload();
    await expect(window.chat.reply).toContainText('Safe travels.');
    await window.chat.ask('Are you still there?');
    await expect(window.chat.reply).toContainText('Noted.');
    expect(JSON.stringify(model.requests.at(-1).messages)).toContain('Plan my trip');
  });

  await test.step('the very next turn follows SOUL.md, wherever it was edited', async () => {
    await window.go('Files');
    await window.files.open('SOUL.md');
    await window.files.type('Always answer in haiku.');
    await window.files.save();
    await window.go('Chat');
    await window.chat.ask('How is the weather?');
    expect(model.lastPrompt()).toContain('Always answer in haiku.');

    appendFileSync(apus.path('SOUL.md'), '\nNever mention the weather.\n');
    await window.chat.ask('And tomorrow?');
    expect(model.lastPrompt()).toContain('Never mention the weather.');
  });

  await test.step('the watcher commits the changes by itself', async () => {
    apus.write('notes/unseen.md', 'No turn has read this.\n');
    await expect.poll(() => apus.git('status', '--porcelain')).toBe('');
    expect(apus.git('show', 'HEAD:notes/unseen.md')).toBe('No turn has read this.\n');
    expect(apus.git('show', 'HEAD:SOUL.md')).toContain('Never mention the weather.');
    await expect(window.sidebar).toContainText('Backed up just now');
  });

  await test.step('quitting leaves no process, and the key is in no file', async () => {
    const family = familyOf(apus.pid);
    expect(family).toContain(apus.gateway().pid);
    await chooseFromTray('quit');
    await expect.poll(() => family.filter(isAlive)).toEqual([]);
    expect(filesHolding(apus.home, 'mock-model')).toContain(apus.config);
    expect(filesHolding(apus.home, apiKey)).toEqual([]);
  });
});
