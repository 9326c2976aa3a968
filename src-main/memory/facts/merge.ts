// Two computers' versions of the facts, merged fact by fact. It always succeeds.
import { rankOf } from './ageing.ts';
import { parseFactLine } from './format.ts';

/** Each line under its fact's id, or else under its own text. */
function keyed(text: string): Map<string, string> {
  const counts = new Map<string, number>();
  const lines = text ? text.replace(/\n$/, '').split('\n') : [];
  return new Map(
    lines.map((line) => {
      const name = parseFactLine(line)?.id ?? line;
      counts.set(name, (counts.get(name) ?? 0) + 1);
      return [`${counts.get(name)} ${name}`, line];
    }),
  );
}

const textOf = (line: string) => parseFactLine(line)?.text ?? line;

/** The owner's verdict outweighs whatever was heard meanwhile. It sorts alike on both computers. */
function weightOf(line: string): string {
  const fact = parseFactLine(line);
  if (!fact) return line;
  const { state, origin, lastSeen = '', timesSeen } = fact;
  const verdicts = [state === 'rejected', origin === 'owner', state === 'superseded'].map(Number);
  return [...verdicts, rankOf(fact), lastSeen, String(timesSeen).padStart(9, '0'), line].join(' ');
}

function mergeLine(base?: string, theirs?: string, mine?: string): string[] {
  if (theirs === undefined || mine === undefined) {
    const kept = theirs ?? mine ?? '';
    // What was forgotten on one computer stays forgotten, unless it was reworded on the other.
    return base !== undefined && textOf(base) === textOf(kept) ? [] : [kept];
  }
  if (theirs === base || theirs === mine) return [mine];
  if (mine === base) return [theirs];
  const sides = [theirs, mine];
  const reworded = sides.filter((line) => base === undefined || textOf(line) !== textOf(base));
  if (textOf(theirs) !== textOf(mine)) return reworded;
  return [weightOf(theirs) > weightOf(mine) ? theirs : mine];
}

export function mergeFacts(baseText: string, theirText: string, myText: string): string {
  const [base, theirs, mine] = [keyed(baseText), keyed(theirText), keyed(myText)];
  // A line that only they have goes after the line that it follows there.
  const following = new Map<string, string[]>();
  let anchor = '';
  for (const key of theirs.keys()) {
    if (mine.has(key)) anchor = key;
    else if (!following.get(anchor)?.push(key)) following.set(anchor, [key]);
  }
  const keys = [
    ...(following.get('') ?? []),
    ...[...mine.keys()].flatMap((key) => [key, ...(following.get(key) ?? [])]),
  ];
  const lines = keys.flatMap((key) => mergeLine(base.get(key), theirs.get(key), mine.get(key)));
  return lines.map((line) => `${line}\n`).join('');
}
