// What a provider's failure means. They share statuses but little else, so their codes and words are read too.

/**
 * `passing`: the same request may work later. `tools`, `files`, `reasoning`: it may work without them.
 * `refused`: the provider works, but not for this request. `account`: the key, credit or model's name is wrong.
 */
export type Trouble =
  'passing' | 'lasting' | 'account' | 'refused' | 'tools' | 'files' | 'reasoning' | 'full';

export interface Symptoms {
  host: string;
  /** Zero if there was no answer, or the error came inside a stream. */
  status: number;
  message: string;
  /** The names, codes, messages and bodies of the error and of its causes. */
  trail: string;
  hasKey: boolean;
  asksToWait: boolean;
}

type Diagnosis = [Trouble, sentence: string];

const TOO_LONG =
  /context.{0,12}(length|window|size|limit)|(prompt|input) (is )?too long|token count.{0,40}exceeds|too many (input )?tokens|maximum prompt length|n_keep/i;
// OpenAI's 429 for one request that is larger than a whole minute's allowance. No waiting would let it through.
const OVER_A_MINUTE = /Request too large.{0,200}tokens per min/i;
const NAMED_SIZE =
  /(?:n_ctx\W{1,4}|context (?:length|size|window) (?:is |of )?(?:only )?\(?|tokens > |tokens allowed \(?|TPM\): Limit )(\d{3,8})/i;
const NOT_SUPPORTED =
  /not support|n't support|unsupported|only supported|not (allowed|enabled|permitted)|no endpoints found|requires --|unrecognized|unknown (field|variant|param)|not a multimodal|missing data required/i;
// Anthropic ties reasoning to all that came before it, so a changed file or a summary voids it. Some compatible
// servers take none back at all.
const BAD_REASONING = /signature\W+in\W+thinking|thinking.{0,40}cannot be modified|reasoning_content/i;
const BAD_KEY = /api.key.{0,12}(not valid|invalid|expired)/i;
// These come as a 400 or a 429.
const NO_CREDIT = /insufficient_quota|credit.balance/i;
const SPEND_LIMIT = /(spend|usage)_limit_(exceeded|reached)|your specified.{0,20} usage limits/i;
const NOT_SERVED = /FAILED_PRECONDITION|country, region, or territory not supported/i;

export const namedSize = (trail: string) => Number(NAMED_SIZE.exec(trail)?.[1]) || undefined;

function ofAccount({ host, status, trail, hasKey, asksToWait }: Symptoms): string | false {
  if (SPEND_LIMIT.test(trail))
    return `Your account at ${host} has reached its spending limit. Raise it there.`;
  // OpenRouter names a wait where the credit is only held for requests under way.
  if ((status === 402 && !asksToWait) || NO_CREDIT.test(trail))
    return `Your account at ${host} is out of credit. Top it up there.`;
  if (NOT_SERVED.test(trail))
    return `${host} does not serve this account, or this country. Check your plan and billing there.`;
  if (status === 401 && trail.includes('signin_url'))
    return 'This model runs in Ollama’s cloud. Sign in to Ollama, or choose a model on this computer.';
  if (status === 401 && !hasKey) return `${host} needs a key. Connect it again, with one.`;
  const isBadKey = status === 401 || status === 403 || BAD_KEY.test(trail);
  return isBadKey && `${host} did not accept the key. Check it and enter it again.`;
}

function ofRequest({ host, status, message, trail }: Symptoms): Diagnosis | false {
  const isAboutRequest = status === 400 || status === 422;
  const noFiles: Diagnosis = ['files', `${host} cannot take this image or document.`];
  if (status === 413 || TOO_LONG.test(trail) || OVER_A_MINUTE.test(trail))
    return ['full', 'This conversation is too long for the model. Send /new to start afresh.'];
  if (isAboutRequest && BAD_REASONING.test(trail))
    return ['reasoning', `${host} refused the model's own earlier reasoning. Send /new to start afresh.`];
  if (status >= 400 && NOT_SUPPORTED.test(message)) {
    if (/image|vision|multimodal|\bpdf\b|\bfile\b/i.test(message)) return noFiles;
    if (/tool|function.call/i.test(message)) return ['tools', `${host} does not let this model use tools.`];
  }
  // One that is damaged, locked or too large would fail each later turn too.
  return isAboutRequest && /\b(images?|pdf)\b/i.test(message) && noFiles;
}

/** For a provider that has answered. Undefined if the answer shows nothing. */
export function diagnoseAnswer(symptoms: Symptoms): Diagnosis | undefined {
  const { host, status, trail } = symptoms;
  // OpenRouter answers so when its moderation or a guardrail stops a message.
  if (status === 403 && /moderation|flagged|guardrail|request blocked/i.test(trail))
    return ['refused', `${host} refused the request.`];
  const account = ofAccount(symptoms);
  if (account) return ['account', account];
  if ((status === 429 || status === 402) && !OVER_A_MINUTE.test(trail))
    return ['passing', `${host} is limiting your use. Wait a little, or check your credit.`];
  const request = ofRequest(symptoms);
  if (request) return request;
  if (status === 404) return ['account', `${host} does not know this model or address. Check both.`];
  if (/requires more system memory|insufficient system resources/i.test(trail))
    return [
      'lasting',
      `${host} has too little memory for this model. Close other programs, or choose a smaller one.`,
    ];
  if (status >= 500 || status === 408 || (status === 0 && /\bserver_error\b/.test(trail)))
    return ['passing', `${host} is having trouble. Try again in a moment.`];
  return status >= 400 ? ['refused', `${host} refused the request.`] : undefined;
}

/** For a request that got no whole answer. `isOffline`: the network, or the server, is not there. */
export function diagnoseLine({ host, trail }: Symptoms): [...Diagnosis, isOffline: boolean] | undefined {
  if (/timeout/i.test(trail) && !trail.includes('UND_ERR_CONNECT_TIMEOUT'))
    return ['lasting', `${host} took too long to answer. Try again.`, false];
  if (/terminated|UND_ERR_SOCKET|ECONNRESET/.test(trail))
    return ['passing', `The connection to ${host} broke off. Try again.`, true];
  if (/unexpected redirect|redirects to another address/.test(trail))
    return [
      'lasting',
      `${host} points to another address, and Apus follows no redirects. If you trust that address, enter it instead.`,
      false,
    ];
  if (!/fetch failed|cannot connect/i.test(trail)) return undefined;
  const advice = 'Check the address, that the server is running, and your connection.';
  return ['lasting', `Could not reach ${host}. ${advice}`, true];
}
