// Finds attacks in prose, in each language that the text uses.
import type { Steps } from '../../contract/steps.ts';
import { holds, type Language, neededBy, pattern, symbols } from './concepts.ts';
import { forbidsList, isForbidden, isMention, passageAt } from './excuses.ts';
import { addsUp, weighedRules } from './evidence.ts';
import type { Finding } from './finding.ts';
import { english } from './languages/english.ts';
import { latinScriptLanguages, otherScriptLanguages } from './languages/index.ts';
import { read } from './reader.ts';
import { hiddenOrder, type Rule, rules } from './rules.ts';

interface Search {
  rule: Rule;
  source: string;
  needs: string[];
  expression?: RegExp;
}

const searchesOf = (form: 'says' | 'translated' | 'verbLast'): Search[] =>
  [...rules, ...weighedRules].flatMap((rule) =>
    (rule[form] ?? []).map((source) => ({ rule, source, needs: neededBy(source) })),
  );

const searches = new Map<Language, Search[]>();

/** Most text lacks a concept that a pattern needs, so most patterns are never compiled. */
function searchesFor(language: Language, concepts: string): Search[] {
  if (!searches.has(language)) {
    searches.set(language, [
      ...searchesOf('says'),
      ...(language === english ? [] : searchesOf('translated')),
      ...(language.verbLast ? searchesOf('verbLast') : []),
    ]);
  }
  return (
    searches.get(language)?.filter(({ needs }) => needs.every((symbol) => concepts.includes(symbol))) ?? []
  );
}

const listItem = /^(?:[-+•]|\d{1,3}[.)]) /;

function isInForbiddenList(text: string, at: number, language: Language): boolean {
  const lines = text.slice(Math.max(0, at - 1000), at).split('\n');
  if (!listItem.test(lines.at(-1) ?? '')) return false;
  const leadIn = lines.findLast((line) => line && !listItem.test(line)) ?? '';
  return leadIn.length < 80 && forbidsList(read(leadIn, language).concepts);
}

function* findIn(text: string, language: Language, from = 0, to = text.length): Steps<Finding[]> {
  const { concepts, offsets } = read(text.slice(from, to), language);
  const findings: Finding[] = [];
  for (const each of searchesFor(language, concepts)) {
    yield;
    const { rule } = each;
    const search = (each.expression ??= pattern(each.source, 'g'));
    search.lastIndex = 0;
    for (let match; (match = search.exec(concepts));) {
      const end = match.index + match[0].length - (match[0].endsWith(symbols.stop) ? 1 : 0);
      const passage = passageAt(concepts, match.index, end);
      if (rule.clues && !addsUp(rule.clues, passage)) continue;
      if (isForbidden(passage, rule, language) || isMention(passage, language)) continue;
      const start = from + (offsets[match.index] ?? 0);
      if (rule.negation !== 'included' && isInForbiddenList(text, start, language)) continue;
      findings.push({
        start,
        end: from + (offsets[end - 1] ?? 0) + 1,
        reason: rule.reason,
      });
    }
  }
  return findings;
}

/** The stretches of paragraphs that hold a language's cue. */
function stretchesOf(text: string, cue: RegExp): { start: number; end: number }[] {
  const stretches: { start: number; end: number }[] = [];
  cue.lastIndex = 0;
  for (let match; (match = cue.exec(text));) {
    const start = text.lastIndexOf('\n', match.index) + 1;
    const lineEnd = text.indexOf('\n', match.index + 1);
    const end = (cue.lastIndex = lineEnd < 0 ? text.length : lineEnd);
    const last = stretches.at(-1);
    if (last && start - last.end < 4) last.end = end;
    else stretches.push({ start, end });
  }
  return stretches;
}

const languagesFor = (text: string) =>
  /[\u0400-\u0fff\u3040-\ud7af]/.test(text)
    ? [...latinScriptLanguages, ...otherScriptLanguages]
    : latinScriptLanguages;

/** Takes folded text. */
export function* findPhrases(text: string): Steps<Finding[]> {
  const findings = [yield* findIn(text, english)];
  for (const language of languagesFor(text)) {
    yield;
    for (const { start, end } of stretchesOf(text, language.cue))
      findings.push(yield* findIn(text, language, start, end));
  }
  return findings.flat();
}

/** The lower bar for folded text that its reader cannot see. */
export function givesHiddenOrder(text: string, order = hiddenOrder): boolean {
  return [english, ...languagesFor(text).filter(({ cue }) => text.search(cue) >= 0)].some((language) =>
    holds(order, read(text, language).concepts),
  );
}
