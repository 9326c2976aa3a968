import { expect } from '@playwright/test';

export class FilesPage {
  constructor(page) {
    this.page = page;
    this.tree = page.getByRole('tree', { name: 'Files' });
    this.editor = page.getByRole('region', { name: 'Editor' });
    this.saveState = page.getByRole('status', { name: 'Save state' });
    this.conflict = page.getByRole('region', { name: 'Conflict' });
    this.problems = page.getByRole('list', { name: 'Problems' });
    this.search = page.getByRole('searchbox', { name: 'Search all files' });
  }

  entry(path) {
    return this.tree.locator(`[data-path=${JSON.stringify(path)}]`);
  }

  tab(name) {
    return this.page.getByRole('tab', { name });
  }

  async open(path) {
    const names = path.split('/');
    for (let depth = 1; depth < names.length; depth++) {
      const folder = this.entry(names.slice(0, depth).join('/'));
      if ((await folder.getAttribute('aria-expanded')) === 'false') await folder.click();
    }
    await this.entry(path).click();
    await expect(this.editor.getByRole('textbox', { name: `Text of ${path}` })).toBeAttached();
  }

  /** `place` is the keys that put the cursor there. */
  async type(text, place = ['Control+End']) {
    await this.editor.click();
    for (const key of place) await this.page.keyboard.press(key);
    await this.page.keyboard.type(text);
    await expect(this.saveState).toHaveText('Unsaved');
  }

  async save() {
    await this.page.keyboard.press('Control+s');
    await expect(this.saveState).toHaveText('Saved');
  }
}
