// Telegram's settings. Nobody is let in who was not named by number.
import { plainId } from '../../channels/peers.ts';
import type { SourceTelegram } from '../source.ts';
import type { SourceConfig } from './config.ts';
import type { SourceFolder } from './folder.ts';
import { keyFrom } from './keys.ts';
import { list, text, withoutAbsent } from './loose.ts';
import { relocate } from './relocate.ts';

/** `123|name` is an id with the name that it had. */
export const idOf = (sender: unknown) => /^(\d+)(\||$)/.exec(plainId(text(sender) ?? ''))?.[1];

function idsIn(folder: SourceFolder, setting: SourceConfig): string[] {
  const written = setting.take();
  return list(text(written) ? [written] : written).flatMap((sender) => {
    const why = sender === '*' ? 'It lets anyone in' : 'A name can pass to someone else';
    const what = `${setting.key.join('.')}: ${text(sender)}`;
    return idOf(sender) ?? folder.leaveOut(what, `${why}. Here each person pairs once instead.`) ?? [];
  });
}

async function tokenInFile(folder: SourceFolder, written: string): Promise<string | undefined> {
  const file = relocate(folder, written);
  const token = file && /^\d+:\S+$/.exec((await folder.text(file, 4096, true))?.trim() ?? '')?.[0];
  return token ?? folder.leaveOut(written, 'There is no bot token in this file, or no such file.');
}

/** `paired` are those who were let in by pairing, which the config does not show. */
export async function readTelegram(
  folder: SourceFolder,
  config: SourceConfig,
  paired: unknown[] = [],
): Promise<SourceTelegram | undefined> {
  const shared = config.at('channels.telegram');
  const hasToken = (each: SourceConfig) =>
    ['botToken', 'token', 'tokenFile'].some((name) => each.at(name).value);
  // Apus runs one bot. Any other account is listed among the settings that are left over.
  const accounts = shared
    .at('accounts')
    .entries()
    .map(([, each]) => each);
  const account = [shared.at('accounts.default'), shared, ...accounts].find(hasToken) ?? shared;
  const setting = (name: string) => (account.at(name).value === undefined ? shared : account).at(name);

  const file = setting('tokenFile').text();
  const written =
    setting('botToken').take() || setting('token').take() || (file && (await tokenInFile(folder, file)));
  const fromVariable = folder.variables.has('TELEGRAM_BOT_TOKEN')
    ? { variable: 'TELEGRAM_BOT_TOKEN' }
    : undefined;
  const token = keyFrom(folder, written, 'channels.telegram.botToken') ?? fromVariable;
  const allowed = [
    ...new Set([...idsIn(folder, setting('allowFrom')), ...paired.flatMap((id) => idOf(id) ?? [])]),
  ];
  if (setting('enabled').take() !== true && !token && allowed.length === 0) return undefined;

  const [dmPolicy, groupPolicy] = [setting('dmPolicy').text(), setting('groupPolicy').text()];
  for (const [name, policy] of Object.entries({ dmPolicy, groupPolicy }))
    if (policy === 'open')
      folder.leaveOut(
        `channels.telegram.${name}`,
        'It lets anyone in. Here you approve each person and group.',
      );
  const inGroups = idsIn(folder, setting('groupAllowFrom'));
  const groups = setting('groups')
    .entries()
    .filter(([id, group]) => /^(-?\d+|\*)$/.test(id) && group.at('enabled').take() !== false)
    .map(([id, group]) => {
      const isLimited = group.at('allowFrom').value ?? setting('groupAllowFrom').value;
      const own = group.at('allowFrom').value ? idsIn(folder, group.at('allowFrom')) : inGroups;
      const allowFrom = isLimited ? own : groupPolicy === 'open' ? undefined : allowed;
      return [id, withoutAbsent({ requireMention: group.take('requireMention'), allowFrom })];
    });
  const settings = withoutAbsent({
    apiRoot: setting('apiRoot').text(),
    dmPolicy: dmPolicy === 'allowlist' || dmPolicy === 'disabled' ? 'allowlist' : undefined,
    groupPolicy: groupPolicy === 'disabled' ? groupPolicy : undefined,
    groups: groups.length > 0 ? (Object.fromEntries(groups) as object) : undefined,
  });
  return { token, allowed, settings };
}
