// Makes a private repository on GitHub or GitLab, and connects to it.
import * as z from 'zod';
import { ApusError } from '../../contract/error.ts';
import type { NewRemote } from '../../contract/remote.ts';
import { maskKeys } from '../../platform/masking.ts';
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
    rights: 'the scope "repo" (or, if it is fine-grained, to write Administration and Contents)',
    apiPath: '/api/v3',
    wish: { private: true },
    made: z.object({ private: z.literal(true), clone_url: z.url() }).transform((made) => made.clone_url),
  },
  gitlab: {
    title: 'GitLab',
    apiUrl: 'https://gitlab.com/api/v4',
    path: 'projects',
    rights: 'the scope "api"',
    apiPath: '/api/v4',
    wish: { visibility: 'private' },
    made: z
      .object({ visibility: z.literal('private'), http_url_to_repo: z.url() })
      .transform((made) => made.http_url_to_repo),
  },
};

const failed = (why: string) => new ApusError('remote_failed', why);

/** GitHub lists its reasons, and GitLab gives them by field. */
const reasons = z.union([
  z
    .object({ errors: z.array(z.object({ message: z.string() })) })
    .transform(({ errors }) => errors.map(({ message }) => message)),
  z
    .object({ message: z.record(z.string(), z.array(z.string())) })
    .transform(({ message }) => Object.values(message).flat()),
  z.object({ message: z.string() }).transform(({ message }) => [message]),
]);

function whyRefused({ forge, name, apiUrl }: NewRemote, status: number, answer: unknown): string {
  const { title, rights, apiPath } = forges[forge];
  const said = maskKeys([...new Set(reasons.safeParse(answer).data)].join('; ')).slice(0, 300);
  if (/already (exists|been taken)/.test(said))
    return `The name "${name}" is already taken in your ${title} account. Choose another name, or connect to that one by its address.`;
  // GitHub says so with a 403 too.
  if (status === 429 || /rate limit/i.test(said))
    return `${title} is limiting your requests. Try again in a few minutes.`;
  if (apiUrl && (status === 404 || status < 400))
    return `${title} does not answer at that address, which usually ends in ${apiPath}. Check it, and that the token has ${rights}.`;
  if ([401, 403, 404].includes(status))
    return `${title} did not accept the token. It needs ${rights}, and must not have expired.`;
  if (status === 400 || status === 422)
    return `${title} refused to make "${name}"${said && ` (${said})`}. Choose another name, or check your account there.`;
  return `${title} could not make a place for the second copy (error ${status}). Try again later.`;
}

async function ask(wanted: NewRemote, api: string, token: string | undefined): Promise<string> {
  const { forge, name } = wanted;
  const { title, path, wish, made } = forges[forge];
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
  if (!response.ok) throw failed(whyRefused(wanted, response.status, answer));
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
