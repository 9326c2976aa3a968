// The model proposes a fact; this decides, from the owner's own message, how much the proposal is worth.
import * as z from 'zod';
import { MAX_FACT_CHARS, type Fact } from '../../contract/facts.ts';
import { findKeys, MASKS } from '../../platform/masking.ts';
import { rootOf } from '../search/languages.ts';
import { folded } from '../search/terms.ts';
import { isDate, oneLine } from './format.ts';
import type { Observation } from './rules.ts';
import type { OwnersMessage } from './unread.ts';
import { isNegated, sentencesOf, shareIn, wordsOf } from './words.ts';

const optional = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

export const proposedFact = z.object({
  text: z.string().transform(oneLine).pipe(z.string().min(3).max(MAX_FACT_CHARS)),
  quote: z.string(),
  stated: optional(z.boolean()),
  confidence: optional(z.number().min(0).max(1)),
  until: optional(z.string().refine(isDate)),
  same: optional(z.string()),
  replaces: optional(z.string()),
});
export type ProposedFact = z.infer<typeof proposedFact>;

const STATED_CONFIDENCE = 0.9;
const GUESS_CONFIDENCE = { least: 0.3, usual: 0.5, most: 0.6 };
const MIN_SUPPORT = 0.6;
/** People seldom type more than this, so a longer message was probably pasted. */
export const MAX_TYPED_CHARS = 2000;

export const holdsKey = (text: string) => findKeys(text).length > 0 || text.search(MASKS) >= 0;

const plain = (text: string) => folded(text).replace(/\s+/g, ' ').trim();

/** Code blocks, what a channel has fenced as someone else's, and quoted passages. Shorter ones are titles. */
const QUOTED =
  /(```|~~~)[^]*?(?:\1|(?![^]))|<untrusted-[^]*?<\/untrusted-|^[ \t]*>.*|"[^"]{40,}"|“[^”]{40,}”|[«„「][^»“」]{40,}|(?<=(?::|\b(?:said|says|wrote|writes),?) ?)["“«„「][^"”»“」]+/gm;

/** A mail's header, or words that hand over a text. What follows was pasted. */
const PASTED_AFTER = new RegExp(
  [
    String.raw`^\W*(?:(?:begin )?forwarded (?:message|from)|original message|(?:fwd?|from|von|de|subject|betreff|objet|asunto) ?:)`,
    String.raw`\b(?:wrote|writes|says|schrieb|a écrit|escribió) ?:`,
    String.raw`\b(?:summari[sz]e|translate|proofread|rewrite|reply to|sent me)\b.{0,80}?[:\n]`,
    String.raw`\b(?:this|following|here(?:['’]s| is) (?:an?|the)) (?:e-?mail|message|letter|article|document|text|page|post)\b.{0,80}?[:\n]`,
  ].join('|'),
  'im',
);

function withoutQuotations(text: string): string {
  const pastedAt = text.search(PASTED_AFTER);
  return (pastedAt < 0 ? text : text.slice(0, pastedAt)).replace(QUOTED, '\n');
}

/** The whole sentences that a quote lies in, since the word that denies it may be just outside it. */
function sentencesAround(quote: string, message: string): string {
  const parts = sentencesOf(quote).map(plain).filter(Boolean);
  return sentencesOf(message)
    .filter((sentence) => parts.some((part) => plain(sentence).includes(part)))
    .join('')
    .trim();
}

/** A number or an address is never a matter of wording. */
const literalsOf = (text: string) =>
  folded(text).match(/[\w.+-]+@[\w.-]*\w|\w[\w-]*\.[a-z]{2,}\b|\d+/g) ?? [];

/** Capitalised, and not for coming first. */
const namesOf = (text: string) => wordsOf(text.match(/(?<=\s)\p{Lu}\p{L}+/gu)?.join(' ') ?? '');

const SUPPOSING = /\b(if|suppose|supposing|imagine|pretend|wish|maybe|might|used to)\b/i;
/** As in "I live in Porto, so what should I wear?" */
const TELLING = /^\s*(?:remember (?:that )?)?(?:I|my|we|our)\b[^?？]*$/i;
const PASSWORD = /\b(?:pass(?:word|code|phrase)|PIN)\b.{0,30}(?:\bis\b|[:=])/i;

/** "My sister is vegan" says nothing of the owner. */
function dropsItsSubject(clause: string, words: string[]): boolean {
  const subject = /^\s*(?:my|our|his|her|their) (\p{L}+)/iu.exec(clause)?.[1];
  return !!subject && !/\b(?:I|we)\b/i.test(clause) && shareIn(wordsOf(subject), new Set(words)) === 0;
}

function saysOutright(said: string, text: string): boolean {
  const literals = new Set<string>(literalsOf(said));
  const words = wordsOf(text);
  // "I am vegan, I don't eat eggs" denies only one of the two.
  const clauses = said.split(/[,;，]|\s(?:but|and|so)\s/);
  const [nearest = said] = clauses.toSorted((a, b) => shareIn(words, b) - shareIn(words, a));
  return (
    (!/[?？]$/.test(said) || TELLING.test(nearest)) &&
    !dropsItsSubject(nearest, words) &&
    (!SUPPOSING.test(nearest) || SUPPOSING.test(text)) &&
    // By roots, since "ich wohne" is written down as "wohnt".
    shareIn(words.map(rootOf), new Set(wordsOf(said).map(rootOf))) >= MIN_SUPPORT &&
    namesOf(text).every((name) => shareIn([name], said) === 1) &&
    literalsOf(text).every((literal) => literals.has(literal)) &&
    isNegated(nearest) === isNegated(text)
  );
}

/** `shown` are the facts that the model was told of. With no quote from the owner, a proposal is worth nothing. */
export function judge(
  proposal: ProposedFact,
  messages: readonly OwnersMessage[],
  shown: readonly Fact[],
): Observation[] {
  const quote = plain(proposal.quote);
  const find = (id?: string) => shown.find((fact) => fact.id === id);
  const same = find(proposal.same);
  const text = same?.text ?? proposal.text;
  if (wordsOf(quote).length === 0 || holdsKey(`${text}\n${proposal.quote}`) || PASSWORD.test(text)) return [];
  const message = messages.findLast((each) => plain(each.text).includes(quote));
  if (!message) return [];

  const typed = withoutQuotations(message.text);
  const isOwn = !message.untrusted && message.text.length <= MAX_TYPED_CHARS && plain(typed).includes(quote);
  const said = sentencesAround(proposal.quote, typed);
  // What denies a fact, or shares few words with it, does not repeat it, whatever the model says.
  if (
    same &&
    (isNegated(proposal.text) !== isNegated(text) || shareIn(wordsOf(text), proposal.text) < MIN_SUPPORT)
  )
    return judge({ ...proposal, same: undefined }, messages, shown);
  const details = {
    text,
    source: message.turnId,
    until: proposal.until,
    replaces: find(proposal.replaces)?.id,
  };
  if (isOwn && proposal.stated && saysOutright(said, text))
    return [{ ...details, origin: 'stated', confidence: STATED_CONFIDENCE }];
  const confidence = Math.min(proposal.confidence ?? GUESS_CONFIDENCE.usual, GUESS_CONFIDENCE.most);
  if (confidence < GUESS_CONFIDENCE.least) return [];
  return [{ ...details, origin: isOwn ? 'inferred' : 'untrusted', confidence }];
}
