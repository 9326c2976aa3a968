import { botToken, startBotApi } from '../support/bot-api.ts';
import { toolCall } from '../support/mock-model.ts';
import { expect, test } from './fixtures.ts';
import { checkLooks } from './support/looks.ts';

test('from a new bot to a paired phone, and an alert in the inbox', async ({ apus, model }) => {
  const api = await startBotApi();
  try {
    const window = await apus.launchReady();
    const section = window.main.getByRole('region', { name: 'Your bot' });
    const phone = api.person(11, 'Phone');
    await window.page.evaluate(
      (value) => globalThis.apus.call('config.set', { key: 'channels.telegram.apiRoot', value }),
      api.apiRoot,
    );

    model.willReply(toolCall('message', { text: 'The **boiler** is off.' }), 'Told you.');
    await window.chat.send('Alert me');
    await window.main.getByText('Inbox', { exact: true }).click();
    await expect(window.chat.reply).toContainText('The boiler is off.');

    await window.settings('Telegram');
    await window.button('Set up Telegram').click();
    const connect = async (token) => {
      await window.dialog.getByLabel('Token').fill(token);
      await window.dialog.getByRole('button', { name: 'Connect' }).click();
    };
    await connect(botToken('y'));
    await expect(window.dialog).toContainText('does not accept');
    await connect(botToken());
    await expect(section).toContainText('One step is left');

    phone.says('/start');
    api.person(22, 'Stranger').setsBot(api.group(-100, 'Book club'), 'left', 'member');
    await expect(section.getByRole('article')).toHaveCount(2);
    await window.button('This is me').click();
    await expect.poll(() => api.textsTo(phone)).toHaveLength(1);
    await expect(window.dialog).toContainText(/code is (\w+)/.exec(api.textsTo(phone)[0])[1]);
    await window.button('Yes, this is me').click();
    await window.button('Allow this group').click();
    await expect(section.getByRole('group', { name: 'Book club' })).toContainText('Group');
    await expect(section.getByRole('group', { name: 'Phone' })).toContainText('You');

    model.willReply('Hello from here.');
    phone.says('Hello');
    await expect.poll(() => api.textsTo(phone).at(-1)).toBe('Hello from here.');

    await section.getByRole('group', { name: 'Book club' }).getByRole('button', { name: 'Remove' }).click();
    await checkLooks(window.page, 'remove-peer');
    await window.dialog.getByRole('button', { name: 'Remove' }).click();
    await expect(section.getByRole('group', { name: 'Book club' })).toBeHidden();
  } finally {
    api.stop();
  }
});
