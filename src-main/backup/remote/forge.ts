// Makes a private repository on GitHub or GitLab, and connects to it.
import * as z from 'zod';
import { ApusError } from '../../contract/error.ts';
import type { NewRemote } from '../../contract/remote.ts';
import type { Secrets } from '../../platform/secrets.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { parseAddress } from './address.ts';
import { connect } from './connect.ts';
import { findToken } from './token.ts';
import { ASKING_LIMIT_MS } from './transport.ts';

const forges = {
  github: {
    title: 'GitHub',
    apiUrl: 'https://api.github.com',
    path: 'user/repos',
    scope: 'repo',
    wish: { private: true },
    made: z.object({ private: z.literal(true), clone_url: z.url() }).transform((made) => made.clone_url),
  },
  gitlab: {
    title: 'GitLab',
    apiUrl: 'https://gitlab.com/api/v4',
    path: 'projects',
    scope: 'api',
    wish: { visibility: 'private' },
    made: z
      .object({ visibility: z.literal('private'), http_url_to_repo: z.url() })
      .transform((made) => made.http_url_to_repo),
  },
};

const failed = (why: string) => new ApusError('remote_failed', why);

async function ask({ forge, name }: NewRemote, api: string, token: string | undefined): Promise<string> {
  const { title, path, scope, wish, made } = forges[forge];
  const response = await fetch(`${api}/${path}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', 'user-agent': 'Apus' },
    body: JSON.stringify({ name, description: 'The workspace of an Apus agent', ...wish }),
    redirect: 'manual',
    signal: AbortSignal.timeout(ASKING_LIMIT_MS),
  }).catch(() => {
    throw failed(`${api} cannot be reached. Check the connection and the address.`);
  });
  const answer: unknown = await response.json().catch(() => ({}));
  if (!response.ok && /already (exists|been taken)/.test(JSON.stringify(answer)))
    throw failed(
      `The name "${name}" is already taken in your ${title} account. Choose another name, or connect to that one by its address.`,
    );
  if ([401, 403, 404].includes(response.status))
    throw failed(
      `${title} did not accept the token. It needs the scope "${scope}", and must not have expired.`,
    );
  if (!response.ok)
    throw failed(
      `${title} could not make a place for the second copy (error ${response.status}). Try again later.`,
    );
  const url = made.safeParse(answer).data;
  if (!url) throw failed(`${title} did not confirm that "${name}" is private, so Apus does not use it.`);
  return url;
}

export async function createRemote(workspace: Workspace, secrets: Secrets, wanted: NewRemote): Promise<void> {
  const api = parseAddress(wanted.apiUrl ?? forges[wanted.forge].apiUrl);
  const token = await findToken(api, secrets, wanted.token);
  // Found out first, so that no repository is made which then cannot be used.
  if (token?.isNew) await secrets.storedNames();
  const url = await ask(wanted, api.url, token?.value);
  const [asked, given] = [new URL(api.url).hostname, new URL(url).hostname];
  if (asked !== given && asked !== `api.${given}`)
    throw failed(
      `The second copy was made on another server, at ${url}. If you trust that, connect to it by its address.`,
    );
  await connect(workspace, secrets, url, wanted.token);
}
