import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { githubToken } from '../support/keys.ts';
import { TAR } from '../support/tar.ts';
import { expect, test } from './fixtures.ts';
import { checkLooks } from './support/looks.ts';

test('a restore takes the place of onboarding, a secret is removed, and the agent is exported', async ({
  apus,
}) => {
  const old = join(apus.scratch, 'old');
  mkdirSync(old);
  writeFileSync(join(old, 'IDENTITY.md'), '- Name: Wren\n');
  writeFileSync(join(old, 'MEMORY.md'), `- tea\n- ${githubToken()}\n`);
  writeFileSync(join(old, '.env'), 'A=b\n');
  execFileSync(TAR, ['czf', `${old}.tgz`, '-C', old, '.']);

  const window = await apus.launch();
  await window.button('Restore from a backup').click();
  await window.dialog.getByLabel('File or address').fill(`${old}.tgz`);
  await window.button('Restore').click();
  await expect(window.dialog).toContainText('Restored 3 files');
  await window.button('Done').click();
  await expect(window.sidebar).toContainText('Wren');

  await window.go('Backup');
  const secrets = window.page.getByRole('region', { name: 'Secrets' });
  await expect(secrets).toContainText('Line 2: GitHub token');
  await window.button('Remove secret').click();
  await expect(secrets).toContainText('Removed from MEMORY.md');
  expect(apus.git('show', 'HEAD:MEMORY.md')).toBe('- tea\n- [redacted]\n');

  await window.button('Export…').click();
  await expect(window.dialog.getByLabel('Save as')).toHaveValue(/apus-main-.*\.tar\.gz$/);
  const file = await window.dialog.getByLabel('Save as').inputValue();
  await window.button('Export').click();
  await expect(window.dialog).toContainText('Exported 2 files and the history');
  await checkLooks(window.page, 'exported');
  expect(existsSync(file)).toBe(true);
  await window.button('Done').click();

  await window.button('Restore…').click();
  await window.dialog.getByLabel('File or address').fill(file);
  await expect(window.dialog.getByLabel('New folder')).toHaveValue(`${apus.workspace}-restored`);
  await window.button('Restore').click();
  await expect(window.dialog).toContainText('Restored 2 files and the history');
});
