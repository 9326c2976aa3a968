// Whatever goes wrong with a provider becomes a plain sentence, and a verdict on what may be tried next.
import { ApusError } from '../contract/error.ts';
import { diagnoseAnswer, diagnoseLine, namedSize, type Trouble } from './models/diagnose.ts';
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

export class ModelFailure extends ApusError {
  readonly trouble: Trouble;
  /** How long the provider asked to be left alone. */
  waitMs?: number;
  /** The provider could not be reached, or the connection broke. */
  isOffline = false;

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

export const isOffline = (error: unknown) => error instanceof ModelFailure && error.isOffline;

const causesOf = (error: ProviderError | undefined): ProviderError[] =>
  error ? [error, ...causesOf(error.cause)] : [];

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
  const { host } = new URL(baseUrl);
  const waitMs = waitAskedFor(error);
  // An error inside a stream has its status as a code.
  const status = error.statusCode ?? (typeof error.code === 'number' ? error.code : 0);
  const symptoms = { host, status, message, trail, hasKey: apiKey !== '', asksToWait: waitMs !== undefined };
  const answer = diagnoseAnswer(symptoms);
  const line = answer ? undefined : diagnoseLine(symptoms);
  if (line) return Object.assign(new ModelFailure(line[1], line[0]), { isOffline: line[2] });
  const [trouble, sentence] = answer ?? ['lasting', `${host} sent a reply that Apus could not use.`];
  const words = said ? `${sentence} (${said})` : sentence;
  return trouble === 'full'
    ? Object.assign(new ContextFull(words, trouble), { contextTokens: namedSize(trail) })
    : Object.assign(new ModelFailure(words, trouble), { waitMs });
}
