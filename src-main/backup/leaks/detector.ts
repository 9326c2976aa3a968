// Finds secrets in bytes of any kind and size, a window at a time so that nothing waits on it.
import { pace } from '../../platform/pace.ts';
import { findKeyShapes, joinShapes, type KeyShape } from '../../platform/secret-shapes.ts';
import { encodingOf, sha256, withPlainLineEnds } from '../../platform/text.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { knownSecrets } from './known.ts';
import { findNotedKey, notedKeys } from './noted-keys.ts';
import { findProviderTokens } from './secretlint.ts';

/** Raise it when the rules learn a shape, so that commits found clean are looked at again. */
const RULES_VERSION = 2;
const STEP_BYTES = 64 * 1024;
// A secret that starts in one window ends within this much of the next; its name is within LEAD before it.
const OVERLAP_CHARS = 16 * 1024;
const LEAD_CHARS = 256;

export interface Found {
  /** Never leaves this process. */
  secret: string;
  fingerprint: string;
  kind: string;
  line: number;
}

const countLineEnds = (text: string) => text.match(/\n|\r(?=[^\n])/g)?.length ?? 0;

function* decoded(bytes: Buffer, clean: (text: string) => string): Generator<string> {
  const decoder = new TextDecoder(encodingOf(bytes));
  for (let at = 0; at < bytes.length; at += STEP_BYTES) {
    const stream = at + STEP_BYTES < bytes.length;
    yield clean(decoder.decode(bytes.subarray(at, at + STEP_BYTES), { stream }));
  }
}

/** UTF-16 with no byte order mark, or inside a binary file, is ASCII with a zero between the letters. */
async function holdsWideText(bytes: Buffer): Promise<boolean> {
  for (let at = bytes.indexOf(0); at >= 0; at = bytes.indexOf(0, at + STEP_BYTES), await pace())
    if (/(?:\0[ -~]){7}/.test(bytes.toString('latin1', at, at + STEP_BYTES + LEAD_CHARS))) return true;
  return false;
}

/** `more` are further values that count as secrets. */
export function createDetector(
  workspace: Pick<Workspace, 'config' | 'paths'> & Partial<Workspace>,
  more?: string[],
) {
  const known = knownSecrets(workspace, more);
  const noted = workspace.database ? notedKeys(workspace.database) : [];
  const falseAlarms = new Set(
    workspace.database
      ?.all<{ fingerprint: string }>(
        'SELECT fingerprint FROM false_alarms WHERE workspace_id = ?',
        workspace.id,
      )
      .map(({ fingerprint }) => fingerprint),
  );

  async function shapesIn(text: string): Promise<KeyShape[]> {
    const exact: KeyShape[] = [];
    for (const [value, kind] of known) {
      for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length))
        exact.push({ start, end: start + value.length, kind });
    }
    return joinShapes([
      ...exact,
      ...findKeyShapes(text),
      ...(await findProviderTokens(text)),
      ...noted.flatMap((key) => findNotedKey(text, key)),
    ]);
  }

  async function inPieces(pieces: Iterable<string>): Promise<Found[]> {
    const found: Found[] = [];
    let [window, from, line] = ['', 0, 1];
    const look = async (until: number) => {
      await pace();
      let counted = from;
      for (const { start, end, kind } of await shapesIn(window)) {
        if (start < from || start >= until) continue;
        line += countLineEnds(window.slice(counted, start + 1));
        counted = start;
        const secret = window.slice(start, end);
        found.push({ secret, fingerprint: sha256(withPlainLineEnds(secret)), kind, line });
      }
      return counted;
    };
    for (const piece of pieces) {
      if (window.length > 2 * OVERLAP_CHARS) {
        const until = window.length - OVERLAP_CHARS;
        const counted = await look(until);
        line += countLineEnds(window.slice(counted, until + 1)) - Number(window[until] === '\n');
        [window, from] = [window.slice(until - LEAD_CHARS), LEAD_CHARS];
      }
      window += piece;
    }
    await look(window.length);
    return found;
  }

  /** False alarms included. */
  async function everythingIn(bytes: Buffer): Promise<Found[]> {
    const found = await inPieces(decoded(bytes, (text) => text));
    if (encodingOf(bytes) !== 'utf-8' || !(await holdsWideText(bytes))) return found;
    const wide = await inPieces(decoded(bytes, (text) => text.replace(/\0\0+/g, ' ').replaceAll('\0', '')));
    const seen = found.map(({ secret }) => secret);
    return [...found, ...wide.filter(({ secret }) => !seen.some((plain) => secret.includes(plain)))];
  }

  const isSecret = ({ fingerprint }: { fingerprint: string }) => !falseAlarms.has(fingerprint);
  return {
    /** Changes when what would be found does. */
    stamp: sha256(JSON.stringify([RULES_VERSION, [...known.keys()].sort(), noted])).slice(0, 16),
    everythingIn,
    isSecret,
    secretsIn: async (bytes: Buffer) => (await everythingIn(bytes)).filter(isSecret),
  };
}
export type Detector = ReturnType<typeof createDetector>;

export const REDACTED = '[redacted]';

/** Longest first, since one secret may hold another. */
export function withoutSecrets(text: string, found: Pick<Found, 'secret'>[]): string {
  return [...new Set(found.map(({ secret }) => secret))]
    .sort((one, other) => other.length - one.length)
    .reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
}

/** A file's name can hold a key too. */
export const secretsInName = (path: string): Found[] =>
  findKeyShapes(path).map(({ start, end, kind }) => {
    const secret = path.slice(start, end);
    return { secret, fingerprint: sha256(secret), kind, line: 0 };
  });

export const shownName = (path: string) => withoutSecrets(path, secretsInName(path));
