// Whatever goes wrong with a provider becomes a plain sentence, and a verdict on what may be tried next.
import { ApusError } from '../contract/error.ts';
import type { Endpoint, Model } from './providers.ts';

interface ProviderError {
  name?: string;
  message?: string;
  statusCode?: number;
  code?: string | number;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  /** The body, if the provider's package understood it. */
  data?: unknown;
  cause?: ProviderError;
}

/**
 * `passing`: the same request may work later. `tools`, `files`, `reasoning`: it may work without them.
 * `refused`: the provider works, but not for this request. `account`: the key, credit or model's name is wrong.
 */
export type Trouble =
  'passing' | 'lasting' | 'account' | 'refused' | 'tools' | 'files' | 'reasoning' | 'full';

export class ModelFailure extends ApusError {
  readonly trouble: Trouble;
  /** How long the provider asked to be left alone. */
  waitMs?: number;

  constructor(message: string, trouble: Trouble = 'lasting') {
    super('model_failed', message);
    this.trouble = trouble;
  }
}

/** The provider says that the request does not fit the model. */
export class ContextFull extends ModelFailure {
  /** The model's size, if the provider named it. */
  contextTokens?: number;
  /** If it was a fallback that had no room: which, and what to tell the owner once it has answered. */
  fallback?: { model: Model; notice: string };
}

export const endless = (address: string) =>
  new ModelFailure(
    `${new URL(address).host} sent more than a reply can hold, so Apus stopped reading. Try again.`,
  );

/** No waiting will mend it. */
export const needsOwner = (error: unknown) =>
  error instanceof ModelFailure
    ? error.trouble === 'account'
    : error instanceof ApusError && error.code === 'no_model';

const TOO_LONG =
  /context.{0,12}(length|window|size|limit)|(prompt|input) (is )?too long|token count.{0,40}exceeds|too many (input )?tokens|maximum prompt length/i;
const NAMED_SIZE =
  /(?:n_ctx\W{1,4}|context (?:length|size|window) (?:is |of )?(?:only )?\(?|tokens > |tokens allowed \(?)(\d{3,8})/i;
const NOT_SUPPORTED =
  /not support|n't support|unsupported|only supported|not (allowed|enabled|permitted)|no endpoints found|requires --|unrecognized|unknown (field|variant|param)|not a multimodal|missing data required/i;
// Anthropic ties reasoning to all that came before it, so a changed file or a summary voids it. Some compatible
// servers take none back at all.
const BAD_REASONING = /signature\W+in\W+thinking|thinking.{0,40}cannot be modified|reasoning_content/i;
const BAD_KEY = /api.key.{0,12}(not valid|invalid|expired)/i;
const NO_CREDIT = /insufficient_quota|credit balance/i;

const causesOf = (error: ProviderError | undefined): ProviderError[] =>
  error ? [error, ...causesOf(error.cause)] : [];

function diagnose(error: ProviderError, host: string, trail: string): [Trouble, string, isQuoted?: false] {
  // An error inside a stream has its status as a code.
  const status = error.statusCode ?? (typeof error.code === 'number' ? error.code : 0);
  // OpenRouter answers so when its moderation flags a message.
  if (status === 403 && /moderation|flagged/i.test(trail)) return ['refused', `${host} refused the request.`];
  if (status === 401 || status === 403 || BAD_KEY.test(trail))
    return ['account', `${host} did not accept the key. Check it and enter it again.`];
  if (status === 402 || NO_CREDIT.test(trail))
    return ['account', `Your account at ${host} is out of credit. Top it up there.`];
  if (status === 429)
    return ['passing', `${host} is limiting your use. Wait a little, or check your credit.`];
  if (status === 413 || TOO_LONG.test(trail))
    return ['full', 'This conversation is too long for the model. Send /new to start afresh.'];
  const isAboutRequest = status === 400 || status === 422;
  if (isAboutRequest && BAD_REASONING.test(trail))
    return ['reasoning', `${host} refused the model's own earlier reasoning. Send /new to start afresh.`];
  const { message = '' } = error;
  if (status >= 400 && NOT_SUPPORTED.test(message)) {
    if (/image|vision|multimodal|\bpdf\b|\bfile\b/i.test(message))
      return ['files', `${host} cannot take this image or document.`];
    if (/tool|function.call/i.test(message)) return ['tools', `${host} does not let this model use tools.`];
  }
  // One that is damaged, locked or too large would fail each later turn too.
  if (isAboutRequest && /\b(images?|pdf)\b/i.test(message))
    return ['files', `${host} cannot take this image or document.`];
  if (status === 404) return ['account', `${host} does not know this model or address. Check both.`];
  if (status >= 500 || status === 408)
    return ['passing', `${host} is having trouble. Try again in a moment.`];
  if (status >= 400) return ['refused', `${host} refused the request.`];
  if (/timeout/i.test(trail)) return ['lasting', `${host} took too long to answer. Try again.`, false];
  if (/terminated|UND_ERR_SOCKET|ECONNRESET/.test(trail))
    return ['passing', `The connection to ${host} broke off. Try again.`, false];
  if (/unexpected redirect|redirects to another address/.test(trail))
    return [
      'lasting',
      `${host} points to another address, and Apus follows no redirects. If you trust that address, enter it instead.`,
      false,
    ];
  if (/fetch failed|cannot connect/i.test(trail))
    return [
      'lasting',
      `Could not reach ${host}. Check the address, that the server is running, and your connection.`,
      false,
    ];
  return ['lasting', `${host} sent a reply that Apus could not use.`];
}

/** `Retry-After` holds seconds or a date. Google puts its delay in the body. */
function waitAskedFor({
  responseHeaders: headers = {},
  responseBody = '',
}: ProviderError): number | undefined {
  const after = headers['retry-after']?.trim() || /"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1];
  if (!after) return undefined;
  const ms = Number.isNaN(Number(after)) ? Date.parse(after) - Date.now() : Number(after) * 1000;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

const messageIn = (body = '') => /"(?:message|error)":\s*"((?:[^"\\]|\\.){0,500})/.exec(body)?.[1];

/** For a request that Apus makes without a provider's package. */
export async function refusalOf(response: Response): Promise<Error> {
  const responseBody = await response.text();
  const responseHeaders = Object.fromEntries(response.headers);
  return Object.assign(new Error(messageIn(responseBody)), {
    statusCode: response.status,
    responseHeaders,
    responseBody,
  });
}

/** The sentence never holds the key. */
export function modelFailure(thrown: unknown, { baseUrl, apiKey }: Endpoint): ApusError {
  const error: ProviderError = typeof thrown === 'object' && thrown ? thrown : { message: String(thrown) };
  // A provider's package wraps what its stream throws.
  const own = causesOf(error).find((cause) => cause instanceof ApusError);
  if (own) return own;
  // LM Studio, vLLM and Mistral do not wrap an error as OpenAI does, which leaves only "Bad Request".
  const message = (!error.data && messageIn(error.responseBody)) || String(error.message ?? '');
  const said = (apiKey.length >= 6 ? message.replaceAll(apiKey, '[key]') : message)
    .replace(/\s+/g, ' ')
    .slice(0, 300);
  const trail = causesOf(error)
    .map(
      ({ name, code, message, responseBody }) => `${name} ${code} ${message} ${responseBody?.slice(0, 2000)}`,
    )
    .join(' ');
  const [trouble, sentence, isQuoted = true] = diagnose({ ...error, message }, new URL(baseUrl).host, trail);
  const words = isQuoted && said ? `${sentence} (${said})` : sentence;
  if (trouble !== 'full')
    return Object.assign(new ModelFailure(words, trouble), { waitMs: waitAskedFor(error) });
  const contextTokens = Number(NAMED_SIZE.exec(trail)?.[1]) || undefined;
  return Object.assign(new ContextFull(words, trouble), { contextTokens });
}
