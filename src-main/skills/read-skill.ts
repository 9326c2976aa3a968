import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { errorCode, statIfPresent } from '../platform/files.ts';
import { decodeText, withoutNuls } from '../platform/text.ts';
import { parseSkill, type SkillFault, type SkillHeader } from './front-matter.ts';

const MAX_SKILL_BYTES = 256 * 1024;

/** A skill that cannot be read is a fault with its reason, so that it is listed and never just vanishes. */
/** `draft` stands in for the file's bytes. */
export function readSkill(file: string, draft?: Buffer): { text: string; header: SkillHeader | SkillFault } {
  const folderName = basename(dirname(file));
  const fault = (problem: string) => ({ text: '', header: { name: folderName, problem, line: 1 } });
  let text;
  try {
    const stats = statIfPresent(file);
    if (!stats?.isFile()) return fault('it is not a file, or is a link to nothing');
    if ((draft?.length ?? stats.size) > MAX_SKILL_BYTES) return fault('it is larger than 256 KiB');
    text = withoutNuls(decodeText(draft ?? readFileSync(file)));
  } catch (error) {
    return fault(
      `it cannot be read (${errorCode(error) === 'EACCES' ? 'permission is denied' : errorCode(error)})`,
    );
  }
  return text === undefined
    ? fault('it is not text; save it again as UTF-8')
    : { text, header: parseSkill(text, folderName) };
}
