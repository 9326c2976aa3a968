// How a browser signs in. A link's code works once, so one left in a history or a list of processes is of no
// use. It buys a token that lasts as long as this gateway. Not a cookie, which every port of loopback would be sent.
import { randomBytes } from 'node:crypto';
import { ApusError } from '../contract/error.ts';
import { sha256 } from '../platform/text.ts';

const CODE_LIFE_MS = 10 * 60_000;

const newSecret = () => randomBytes(32).toString('base64url');

/** Only digests are compared, so the time that a comparison takes tells nothing. */
export function createSignIn(gatewayToken: string) {
  const tokens = new Set([sha256(gatewayToken)]);
  const codes = new Map<string, number>();
  return {
    accepts: (token: string) => tokens.has(sha256(token)),
    newCode(): string {
      const code = newSecret();
      codes.set(sha256(code), Date.now() + CODE_LIFE_MS);
      return code;
    },
    redeem(code: string): string {
      const expiresAt = codes.get(sha256(code)) ?? 0;
      codes.delete(sha256(code));
      if (expiresAt < Date.now())
        throw new ApusError(
          'unauthorized',
          'This link is used or too old. Run "apus dashboard" for a new one.',
        );
      const token = newSecret();
      tokens.add(sha256(token));
      return token;
    },
  };
}
