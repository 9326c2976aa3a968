import { ChatPage } from './chat-page.ts';
import { FilesPage } from './files-page.ts';
import { OnboardingPage } from './onboarding-page.ts';

export class AppWindow {
  constructor(page) {
    this.page = page;
    this.onboarding = new OnboardingPage(page);
    this.chat = new ChatPage(page);
    this.files = new FilesPage(page);
    this.main = page.getByRole('main');
    this.dialog = page.getByRole('dialog');
    this.sidebar = page.getByRole('complementary', { name: 'Sidebar' });
    this.gatewayState = page.getByRole('status', { name: 'Agent state' });
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  link(screen) {
    return this.page.getByRole('navigation', { name: 'Screens' }).getByRole('button', { name: screen });
  }

  async settings(section) {
    await this.go('Settings');
    await this.page
      .getByRole('navigation', { name: 'Settings' })
      .getByRole('button', { name: new RegExp(`^${section}`) })
      .click();
  }

  go(screen) {
    return this.link(screen).click();
  }
}
