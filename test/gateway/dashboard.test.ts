import { expect, test } from 'vitest';
import { createSignIn } from '../../src-main/gateway/sign-in.ts';
import { readyHome, setClock } from '../support/home.ts';

test("the dashboard's link signs in once, and never holds the gateway's own token", async () => {
  const apus = await readyHome();
  const gateway = await apus.startGateway();
  const { url } = await apus.json('dashboard');
  expect(url).not.toContain(gateway.token);
  const as = (secret) => ({ authorization: `Bearer ${secret}` });
  const code = new URL(url).hash.split('=')[1];

  expect((await gateway.post('/api/agents.list', {}, as(code))).status).toBe(401);
  expect((await gateway.post('/sign-in', {}, { ...as(code), origin: 'https://example.com' })).status).toBe(
    403,
  );
  const { token } = await (await gateway.post('/sign-in', {}, as(code))).json();
  expect((await gateway.post('/api/agents.list', {}, as(token))).status).toBe(200);
  expect((await gateway.post('/sign-in', {}, as(code))).status).toBe(401);
  expect((await gateway.post('/api/sign-in-code', {}, as('wrong'))).status).toBe(401);
  expect((await fetch(`${gateway.url}/assets/..%2f..%2f..%2fpackage.json`)).status).toBe(401);
});

test('a link that is over ten minutes old is refused', () => {
  const signIn = createSignIn('token');
  setClock('2027-01-01T10:00Z');
  const code = signIn.newCode();
  setClock('2027-01-01T10:11Z');
  expect(() => signIn.redeem(code)).toThrow('too old');
});
