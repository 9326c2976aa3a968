import { execFileSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { checkLooks } from './support/looks.ts';

test('a second copy is added, and a conflict is settled side by side', async ({ apus }) => {
  const [remote, other] = [join(apus.scratch, 'disk'), join(apus.scratch, 'other')];
  const identity = ['-c', 'user.name=Owner', '-c', 'user.email=owner@localhost'];
  const git = (cwd, ...words) =>
    execFileSync('git', [...identity, ...words], { cwd, encoding: 'utf8', stdio: 'pipe' });
  const memory = (drink) => `# Memory\n\n- Lives in Lisbon\n- Drinks ${drink}\n- Has a cat\n`;
  const window = await apus.launchReady({ withModel: false });
  apus.write('MEMORY.md', memory('water'));
  await window.go('Backup');
  await expect(window.main).toContainText('on this computer only');
  await window.button('Add a second copy').click();
  await window.dialog.getByText('A folder').click();
  await window.dialog.getByLabel('Folder', { exact: true }).fill(apus.home);
  await window.button('Connect').click();
  await expect(window.dialog).toContainText('holds other files');
  await window.dialog.getByLabel('Folder', { exact: true }).fill(remote);
  await window.button('Connect').click();
  await expect(window.main).toContainText('Synced just now');

  git(apus.scratch, 'clone', remote, other);
  writeFileSync(join(other, 'MEMORY.md'), memory('tea'));
  git(other, 'commit', '-am', 'Tea');
  git(other, 'push');
  apus.write('MEMORY.md', memory('coffee'));
  await window.button('Sync now').click();
  await expect(window.main.getByRole('row', { name: '- Drinks coffee - Drinks tea' })).toBeVisible();
  await expect(window.sidebar).toContainText('Backup needs attention');
  await window.button('Keep both').click();
  await expect.poll(() => git(remote, 'show', 'main:MEMORY.md')).toBe(memory('tea\n- Drinks coffee'));
  await expect(window.main).toContainText('The backup is up to date');

  git(other, 'pull');
  symlinkSync('../elsewhere', join(other, 'link.md'));
  git(other, 'add', 'link.md');
  git(other, 'commit', '-m', 'A link');
  git(other, 'push');
  await window.button('Sync now').click();
  await window.button('Keep mine').click();
  await checkLooks(window.page, 'keep-mine');
  await window.dialog.getByRole('button', { name: 'Keep mine' }).click();
  await expect.poll(() => git(remote, 'ls-tree', 'main')).not.toContain('link.md');
  await expect(window.main).toContainText('The backup is up to date');

  git(remote, 'update-ref', 'refs/heads/main', 'main~1');
  await window.button('Sync now').click();
  await expect(window.main).toContainText('Sync has stopped');
  await checkLooks(window.page, 'sync-stopped');
  await window.button('Join the two').click();
  await checkLooks(window.page, 'join');
  await window.button('Join').click();
  await expect(window.main).toContainText('The backup is up to date');
});
