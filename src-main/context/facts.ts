// What a prompt and a tool are shown of the facts.
import { counted } from '../contract/counts.ts';
import { asOf, withinBudget } from '../memory/facts/ageing.ts';
import { parseFacts, type ParsedFacts } from '../memory/facts/format.ts';
import { charsOf, rangesOf, type Line } from './lines.ts';
import { prepare, type Passage } from './prepare.ts';

const some = (count: number, one: string, many: string) => (count === 0 ? [] : [counted(count, one, many)]);

/** The text of the active facts that fit, in the file's order, so that hearing one again changes no prompt. */
export function factsPassage(parsed: ParsedFacts, today: string, maxChars: number): Passage {
  const facts = asOf(parsed.facts, today);
  const chosen = withinBudget(facts, today, maxChars);
  const lineOf = ({ line, text }: { line: number; text: string }): Line => ({
    number: line,
    text: `- ${text}`,
  });
  const { lines } = prepare(facts.filter((fact) => chosen.has(fact)).map(lineOf));
  const unsent = facts.filter((fact) => !chosen.has(fact));
  const crowdedOut = unsent.filter(({ state }) => state === 'active').length;
  const room = `in the ${maxChars} characters that facts may take, so the weakest are not sent.`;
  return {
    lines,
    chars: charsOf(lines),
    removed: rangesOf([...unsent, ...parsed.unreadable].map(lineOf)),
    notes: [
      'Only the text of active facts is sent.',
      ...some(crowdedOut, `fact does not fit ${room}`, `facts do not fit ${room}`),
      ...some(parsed.unreadable.length, 'line could not be understood.', 'lines could not be understood.'),
    ],
    hidesText: true,
    isCut: crowdedOut > 0,
  };
}

/** What may have come from a web page must not reach the model by way of a file that it trusts. */
export function withoutUnreviewed(text: string): string {
  const lines = text.split('\n');
  for (const { line, origin, state } of parseFacts(text).facts) {
    if (origin === 'untrusted' && state !== 'active') lines[line - 1] = '[Not confirmed by your owner.]';
  }
  return lines.join('\n');
}
