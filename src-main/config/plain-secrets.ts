// Secrets that are written out in a setting, where `${NAME}` should stand.
import { ApusError } from '../contract/error.ts';
import { findKeyShapes, looksRandom } from '../platform/secret-shapes.ts';

export const REFERENCES = /\$\{([A-Za-z_]\w*)\}/g;
export const hasReference = (text: string) => text.search(REFERENCES) >= 0;

const SECRET_NAME = /(key|token|secret|passw(or)?d|pass|auth|authorization|cookie|credentials?|[_-]pat)$/i;
const SECRET_INSIDE = /:\/\/[^/\s:]*:[^/\s]+@|(key|token|secret|password|auth|authorization)\s*[=:]\s*\S/i;

/** `name` is that of its variable, header or option. */
export function looksSecret(name: string, text: string): boolean {
  if (!text || hasReference(text)) return false;
  if (SECRET_NAME.test(name) || SECRET_INSIDE.test(text) || findKeyShapes(text).length > 0) return true;
  const isPath = /^([/~.]|[a-z]:[\\/])/i.test(text);
  return !isPath && text.split(/[/?&=\s]/).some((piece) => piece.length >= 20 && looksRandom(piece));
}

/** In `--api-key X`, it is the option that says what X is. */
export const optionBefore = (args: unknown[], at: number) => /^-.*/.exec(String(args[at - 1]))?.[0] ?? '';

const NAMES_A_SECRET = /(api[-_]?key|token|secret|passw(or)?d|authorization|credentials?)$/i;

/** `doubtful` also counts each variable and header of an MCP server, since any of them may be one. */
export function isPlainSecret(
  key: readonly string[],
  name: string,
  text: string,
  doubtful: boolean,
): boolean {
  if (!text) return false;
  const field = key[0] === 'mcp' ? (key[3] ?? '') : '';
  if (doubtful && ['env', 'headers'].includes(field) && !hasReference(text)) return true;
  if (findKeyShapes(text).length > 0) return true;
  if (['env', 'headers', 'args', 'url'].includes(field)) return looksSecret(name, text);
  return NAMES_A_SECRET.test(name) && !/^(Bearer )?$/.test(text.replace(REFERENCES, ''));
}

/** A copy of the setting at `key`, with `replace` put for each secret. */
function mapSecrets(
  key: readonly string[],
  value: unknown,
  doubtful: boolean,
  replace: (key: readonly string[], secret: string) => string,
  name = key.at(-1) ?? '',
): unknown {
  if (Array.isArray(value))
    return value.map((each, at) =>
      mapSecrets([...key, String(at)], each, doubtful, replace, optionBefore(value, at)),
    );
  if (typeof value === 'object' && value) {
    const entries = Object.entries(value);
    return Object.fromEntries(
      entries.map(([inner, each]) => [inner, mapSecrets([...key, inner], each, doubtful, replace)]),
    );
  }
  return typeof value === 'string' && isPlainSecret(key, name, value, doubtful) ? replace(key, value) : value;
}

export const maskSecrets = (key: readonly string[], value: unknown, doubtful = true) =>
  mapSecrets(key, value, doubtful, () => '********');

export function plainSecretsIn(key: readonly string[], value: unknown) {
  const found: { key: readonly string[]; secret: string }[] = [];
  mapSecrets(key, value, false, (place, secret) => (found.push({ key: place, secret }), secret));
  return found;
}

export const holdsSecret = (key: readonly string[], value: unknown) => plainSecretsIn(key, value).length > 0;

export const neverWritten = (which: string) =>
  new ApusError(
    'invalid_input',
    `Apus never writes a key to a file. Enter ${which} in Settings instead. Or store it with "apus secrets set MY_KEY", and write '\${MY_KEY}' in its place.`,
  );
