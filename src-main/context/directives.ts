// USER.md's dated directives: a comment `<!-- observed: YYYY-MM-DD | status: active -->`, then one bullet.
import { ApusError } from '../contract/error.ts';
import { oneLine } from '../memory/facts/format.ts';
import { gistOf, shareIn, wordsOf } from '../memory/facts/words.ts';
import { toLines, type Line } from './lines.ts';
import { prepare } from './prepare.ts';
import { withoutSuperseded } from './removals.ts';

const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+/;
const STATUS = /(<!--[^<>]{0,200}?\bstatus:\s*)\w+/i;

const comment = (date: string, status: string) => `<!-- observed: ${date} | status: ${status} -->`;
const bare = (text: string) =>
  text
    .replace(/<!--.*?-->/g, '')
    .replace(BULLET, '')
    .trim();

export const currentProfile = (text: string) => withoutSuperseded(prepare(toLines(text)));

function findReplaced(active: Line[], wording: string): Line {
  const exact = active.filter(({ text }) => gistOf(bare(text)) === gistOf(bare(wording)));
  const words = wordsOf(bare(wording));
  const [found, other] = exact[0]
    ? [exact[0]]
    : active.filter(({ text }) => shareIn(words, bare(text)) === 1);
  if (found && !other) return found;
  throw new ApusError(
    'invalid_input',
    `Not saved: "replaces" matches ${found ? 'more than one' : 'no'} active directive. Copy one of these, or leave it out:\n${active.map(({ text }) => `- ${bare(text)}`).join('\n')}`,
  );
}

function supersede(lines: string[], at: number, today: string): void {
  const above = lines.findLastIndex((line, each) => each < at && line.trim());
  const own = [at, above].find(
    (each) => STATUS.test(lines[each] ?? '') && (each === at || !bare(lines[each] ?? '')),
  );
  // A bullet that the owner typed has no date, so it gets the day on which it was replaced.
  if (own === undefined) lines.splice(at, 0, comment(today, 'superseded'));
  else lines[own] = (lines[own] ?? '').replace(STATUS, '$1superseded');
}

/** `replaces` is the wording of an active directive, or enough of it to tell which. */
export function withDirective(profile: string, directive: string, today: string, replaces?: string): string {
  const text = oneLine(directive).replace(BULLET, '');
  const active = currentProfile(profile).lines.filter((line) =>
    BULLET.test(line.text.replace(/<!--.*?-->/g, '')),
  );
  const same = active.find((line) => gistOf(bare(line.text)) === gistOf(text));
  const replaced = replaces?.trim() ? findReplaced(active, replaces) : undefined;
  const lines = profile.split('\n');
  if (replaced) supersede(lines, replaced.number - 1, today);
  const rest = lines.join('\n');
  if (same && same !== replaced) return rest;
  return `${rest.trimEnd()}\n\n${comment(today, 'active')}\n- ${text}\n`.replace(/^\n+/, '');
}
