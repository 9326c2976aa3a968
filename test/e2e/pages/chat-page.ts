import { expect } from '@playwright/test';

export class ChatPage {
  constructor(page) {
    this.page = page;
    this.draft = page.getByRole('textbox', { name: 'Message' });
    this.sendButton = page.getByRole('button', { name: 'Send', exact: true });
    this.messages = page.getByRole('article', { name: 'Your message' });
    this.reply = page.getByRole('article', { name: 'Reply' }).last();
    this.conversations = page.getByRole('list', { name: 'Conversations' }).getByRole('button');
  }

  async send(text) {
    await this.draft.fill(text);
    await this.sendButton.click();
    await expect(this.messages.last()).toHaveText(text);
  }

  /** Sends, and waits for the turn to end. */
  async ask(text) {
    await this.send(text);
    await expect(this.reply.getByRole('button', { name: 'What was sent' })).toBeVisible();
  }

  message(text) {
    return this.messages.and(this.page.getByText(text, { exact: true }));
  }

  /** Pastes a file into the message, or drops it on the screen. */
  hand(how, name, bytes) {
    return (how === 'paste' ? this.draft : this.page.getByRole('main')).evaluate(
      (element, { how, name, bytes }) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], name));
        const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        element.dispatchEvent(new (how === 'paste' ? ClipboardEvent : DragEvent)(how, init));
      },
      { how, name, bytes },
    );
  }

  tool(name) {
    return this.reply.getByRole('group', { name });
  }

  /** Gives a handle to a list that gains the screen's text each time that changes. */
  recordFrames() {
    return this.page.getByRole('main').evaluateHandle((main) => {
      const frames = [];
      new MutationObserver(() => frames.push(main.textContent)).observe(main, {
        subtree: true,
        childList: true,
      });
      return frames;
    });
  }
}
