// What the preload gives the window, made over HTTP for `apus dashboard`.
import type { Bridge, Outcome } from '../../src-main/contract/bridge.ts';
import type { Failure } from '../../src-main/contract/error.ts';
import type { ApusEvent } from '../../src-main/contract/events.ts';
import type { GatewayStatus } from '../../src-main/contract/gateway.ts';

const TOKEN = 'apus.token';
const SIGNED_OUT = 'This page is signed out. Run "apus dashboard" to open it again.';
const GONE = 'Apus has stopped. Run "apus dashboard" to start it and sign in again.';

const ask = (path: string, token: string | null, request: RequestInit) =>
  fetch(path, { ...request, headers: { authorization: `Bearer ${token}` } });

async function signIn(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get('sign-in');
  if (!code) return;
  history.replaceState(null, '', '/');
  const response = await ask('/sign-in', code, { method: 'POST' });
  if (response.ok) localStorage.setItem(TOKEN, ((await response.json()) as { token: string }).token);
}

async function call(name: string, input: unknown): Promise<Outcome> {
  try {
    const request = { method: 'POST', body: JSON.stringify(input) };
    const response = await ask(`/api/${name}`, localStorage.getItem(TOKEN), request);
    if (response.status === 401) return { ok: false, failure: { code: 'unauthorized', message: SIGNED_OUT } };
    const value: unknown = await response.json();
    if (!response.ok) return { ok: false, failure: (value as { error: Failure }).error };
    // This page lives on the gateway, so it must not offer to stop it.
    return {
      ok: true,
      value: name === 'gateway.status' ? { ...(value as GatewayStatus), attached: true } : value,
    };
  } catch {
    return { ok: false, failure: { code: 'gateway_stopped', message: GONE } };
  }
}

async function follow(response: Response, emit: (event: ApusEvent) => void): Promise<void> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = '', chunk; (chunk = (await reader?.read())?.value) !== undefined;) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) emit(JSON.parse(line) as ApusEvent);
  }
}

export async function connectBrowser(): Promise<Pick<Bridge, 'call' | 'onEvent'>> {
  await signIn();
  // A new link, pasted into this tab, changes only the hash.
  addEventListener('hashchange', () => location.reload());
  const listeners = new Set<(event: ApusEvent) => void>();
  const emit = (event: ApusEvent) => listeners.forEach((listener) => listener(event));
  const onEnd = () => emit({ type: 'gateway.changed', status: { state: 'failed', problem: GONE } });
  const events = await ask('/api/events', localStorage.getItem(TOKEN), {});
  if (events.ok) void follow(events, emit).then(onEnd, onEnd);
  return {
    call,
    onEvent(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
