// Files and settings as people really have them, opened in the window.
import {
  appendFileSync,
  lstatSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { filesHolding } from '../support/scratch-home.ts';
import { expect, test } from './fixtures.ts';
import { checkLooks } from './support/looks.ts';

test('the editor takes a file as it was saved elsewhere, and keeps it so', async ({ apus }) => {
  const window = await apus.launchReady({ withModel: false });
  const { files, main } = window;
  const bytesOf = (name) => readFileSync(apus.path(name));
  await window.go('Files');

  await test.step('UTF-16 with a byte order mark', async () => {
    const asPowerShell = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
    apus.write('USER.md', asPowerShell('# Zoë\r\n'));
    await files.open('USER.md');
    await expect(files.editor).toContainText('Zoë');
    await files.type('Tea');
    await files.save();
    expect(bytesOf('USER.md')).toEqual(asPowerShell('# Zoë\r\nTea'));
  });

  await test.step('a byte that is not UTF-8 stays through an edit of another line', async () => {
    const asLatin = (text) => Buffer.from(text, 'latin1');
    apus.write('MEMORY.md', asLatin('# Memory\n- Caf\xe9 at nine\n'));
    await files.open('MEMORY.md');
    await expect(files.editor).toContainText(/at\snine/);
    await files.type('Tea');
    await files.save();
    expect(bytesOf('MEMORY.md')).toEqual(asLatin('# Memory\n- Caf\xe9 at nine\nTea'));
  });

  await test.step('a shell appends to it, clean and then unsaved', async () => {
    appendFileSync(apus.path('MEMORY.md'), '\n- Bees\n');
    await expect(files.editor).toContainText('Bees');
    await files.type('!', ['Control+Home', 'End']);
    appendFileSync(apus.path('MEMORY.md'), '- Wasps\n');
    await expect(files.editor).toContainText(/Memory!.*Wasps/);
  });

  await test.step('26,000 characters in agents.md, in lower case', async () => {
    rmSync(apus.path('AGENTS.md'));
    const part = (_, at) => `## Part ${at}\n${'- A rule that is spelt out at some length.\n'.repeat(60)}`;
    apus.write('agents.md', Array.from({ length: 10 }, part).join(''));
    await files.open('agents.md');
    await expect(files.problems).toContainText(/not sent to the model.*"Part \d"/);
    await expect(files.entry('AGENTS.md')).toHaveCount(0);
  });

  await test.step('a link is opened once trusted, and a save keeps it', async () => {
    const vault = join(apus.home, 'soul.md');
    renameSync(apus.path('SOUL.md'), vault);
    symlinkSync(vault, apus.path('SOUL.md'));
    await files.entry('SOUL.md').click();
    await expect(main).toContainText(vault);
    await checkLooks(window.page, 'untrusted-link');
    await window.button('Trust this place').click();
    await expect(main.getByRole('alert')).toHaveCount(0);
    await files.type('Be kind.');
    await files.save();
    expect(lstatSync(apus.path('SOUL.md')).isSymbolicLink()).toBe(true);
    expect(readFileSync(vault, 'utf8')).toContain('Be kind.');
  });

  await window.go('Doctor');
  await expect(main).toContainText('Line 2 of MEMORY.md');
  await expect(main).toContainText(/agents\.md.*"Part \d"/);
});

test('settings that break while Apus runs change nothing, and the line is named', async ({ apus }) => {
  const window = await apus.launchReady();
  await window.chat.ask('Before');
  writeFileSync(apus.config, `\n\n${readFileSync(apus.config, 'utf8')}}`);
  await expect(window.sidebar).toContainText('last good version');
  await window.chat.ask('After');
  await expect(window.chat.reply).toContainText('Noted.');
  await checkLooks(window.page, 'broken-while-running');
  await window.button('Show me').click();
  await expect(window.button('Open the settings file, line 3')).toBeVisible();
});

test('with no keychain, a key serves for this run and reaches no file', async ({ apus, model, apiKey }) => {
  test.skip(process.platform !== 'linux', 'Only Linux can lack one.');
  apus.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${join(apus.scratch, 'no-bus')}`;
  const window = await apus.launchReady({ withModel: false });
  await window.settings('Models');
  await window.button('Connect a model').click();
  await window.onboarding.connect(apus.connection);
  await expect(window.main).toContainText(/keychain is missing or locked/);
  await checkLooks(window.page, 'no-keychain');
  model.willReply('It works.');
  await window.go('Chat');
  await window.chat.ask('Hello');
  await expect(window.chat.reply).toContainText('It works.');
  expect(filesHolding(apus.home, apiKey)).toEqual([]);
});

test('long and unusual text fits, and a block of code is copied', async ({ apus, model }) => {
  const window = await apus.launchReady();
  const { page, chat } = window;
  const long = 'Wolkenkuckucksheim'.repeat(5);
  const code = `print("${long} ${long}")`;
  await apus.call('agents.files.set', {
    name: 'IDENTITY.md',
    content: `- Name: ${long}\n- Role: ${long}\n- Theme: gold\n`,
  });
  await apus.call('facts.add', { text: `Lives in ${long}` });
  await apus.call('jobs.add', { name: long, schedule: { kind: 'cron', expr: '0 9 1 1 *' }, message: long });
  apus.write(`skills/${long.slice(0, 60).toLowerCase()}/SKILL.md`, `---\ndescription: ${long}\n---\n`);
  model.willReply(
    `مرحبا، كيف حالك؟\n\n${long}\n\n\`\`\`python\n${code}\n\`\`\`\n\n| ${long} | b |\n| - | - |\n| 1 | 2 |`,
  );
  await chat.ask(long);
  await chat.reply.locator('pre').getByRole('button', { name: 'Copy' }).click();
  await expect.poll(() => apus.inMain(({ clipboard }) => clipboard.readText())).toBe(code);
  for (const screen of ['Chat', 'Files', 'Memory', 'Schedules', 'Skills', 'Activity', 'Backup', 'Doctor']) {
    await window.go(screen);
    if (screen === 'Files') await window.files.entry('IDENTITY.md').click();
    await checkLooks(page, `long-${screen}`);
    await page.setViewportSize({ width: 900, height: 600 });
    const tooWide = await page
      .locator('.page, [data-scrolls], .scrolls, aside')
      .evaluateAll((all) =>
        all.filter((each) => each.scrollWidth > each.clientWidth).map(({ className }) => className),
      );
    expect.soft(tooWide, screen).toEqual([]);
  }
  await window.go('Chat');
  await page.keyboard.press('Control+n');
  await expect(window.main).toContainText('Say hello');
});
