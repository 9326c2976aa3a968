// Failures over HTTP, in the shape that OpenAI's clients read.
import type { Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { ApusError, toFailure, type ErrorCode, type Failure } from '../contract/error.ts';

const statuses: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  invalid_input: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  // The owner must act first. A 5xx would make clients retry.
  not_set_up: 412,
  no_model: 412,
  config_invalid: 412,
  workspace_missing: 412,
  needs_review: 412,
  over_budget: 412,
  keychain_unavailable: 412,
  remote_failed: 502,
  model_failed: 502,
};

/** These speak only of the caller's own request. */
const aboutTheRequest: ErrorCode[] = ['unauthorized', 'forbidden', 'too_large'];

/** A mistake in the request itself, which any caller may be told of. */
export class RequestError extends ApusError {}

/** Any other sentence may hold the owner's paths, settings or agents, or a provider's own words. */
function toldTo(context: Context, error: unknown): Failure {
  const failure = toFailure(error);
  const { code } = failure;
  const isOwner = (context.req.header('x-apus-audience') ?? 'main').trim().toLowerCase() === 'main';
  // Which files await review is kept from every chat client, as a turn's notices are.
  if (code === 'needs_review' && context.req.path.startsWith('/v1/'))
    return {
      code,
      message: 'The agent is paused until its owner reviews a change, in the app or with "apus review".',
    };
  if (isOwner || error instanceof RequestError || aboutTheRequest.includes(code)) return failure;
  if (code === 'not_found') return { code, message: 'There is no such agent or address.' };
  if (code === 'model_failed') return { code, message: "The agent's model did not answer. Try again later." };
  return { code, message: 'The agent cannot answer until its owner looks into a problem.' };
}

export function errorReply(error: unknown, context: Context) {
  const failure = toldTo(context, error);
  const status = statuses[failure.code] ?? 500;
  return {
    status,
    body: { error: { ...failure, type: status < 500 ? 'invalid_request_error' : 'server_error' } },
  };
}
