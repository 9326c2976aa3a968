import { withoutSecrets } from '../../backup/leaks/detector.ts';
import { mapTexts } from '../../platform/masking.ts';
import type { Planning } from './planning.ts';

const KEY_REMOVED = 'A key in it was replaced by [redacted]. The rest is imported.';

/** A copy of some JSON without the keys in it. All its texts are looked at in one go, which is far quicker. */
export async function redacted<Value>(planning: Planning, what: string, value: Value): Promise<Value> {
  const texts: string[] = [];
  mapTexts(value, (text, name) => (texts.push(`${name}: ${text}`), text));
  const found = await planning.detector.secretsIn(Buffer.from(texts.join('\n;\n')));
  if (found.length === 0) return value;
  planning.skip(what, KEY_REMOVED);
  const distinct = [...new Map(found.map((each) => [each.secret, each])).values()];
  return mapTexts(value, (text) => withoutSecrets(text, distinct));
}
