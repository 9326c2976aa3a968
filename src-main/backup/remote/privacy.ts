// A repository is private only if a stranger is turned away, so Apus asks as one.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { gitIn, records } from '../git.ts';
import { publicTwin } from './address.ts';
import { ASKING_LIMIT_MS, RemoteError, runRemote, type Connection, type Setting } from './transport.ts';

/** Of the owner's git settings, only what it takes to reach the server: none that could sign in. */
async function routeSettings(folder: string): Promise<Setting[]> {
  const pattern = '^http\\.(.*\\.)?(proxy|sslcainfo|sslcapath|sslverify|sslbackend)$';
  const found = await gitIn(folder)(['config', '-z', '--get-regexp', pattern], { mayAnswerNo: true });
  return records(found).map((entry) => {
    const [name = '', value = 'true'] = entry.split('\n');
    return [name, value];
  });
}

export async function checkPrivate(folder: string, { address, signal }: Connection): Promise<void> {
  const twin = publicTwin(address);
  if (!twin) return;
  // Not the null device, which git on Windows cannot open.
  const nowhere = join(folder, randomUUID());
  try {
    await runRemote(
      folder,
      { address: { kind: 'https', url: twin.url }, signal },
      ['ls-remote', '--', twin.url, 'HEAD'],
      {
        timeLimitMs: twin.isGuess ? ASKING_LIMIT_MS / 6 : ASKING_LIMIT_MS,
        settings: await routeSettings(folder),
        // No repository's config, and no home: a .netrc there would sign in.
        env: { GIT_DIR: nowhere, HOME: nowhere, XDG_CONFIG_HOME: nowhere, GIT_CONFIG_NOSYSTEM: '1' },
      },
    );
  } catch (error) {
    const isTurnedAway = error instanceof RemoteError && ['denied', 'absent'].includes(error.trouble);
    // A server that is reached by SSH may have no web side at all.
    if (isTurnedAway || twin.isGuess) return;
    throw error;
  }
  throw new RemoteError(
    'public',
    `Anyone can read ${address.url}, so Apus sends nothing there. Make it private, or use another.`,
  );
}
