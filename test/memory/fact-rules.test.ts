import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { untrusted } from '../../src-main/agent/tools/untrusted.ts';
import { factOrigins, factStates } from '../../src-main/contract/facts.ts';
import { asOf, strengthOf } from '../../src-main/memory/facts/ageing.ts';
import { judge } from '../../src-main/memory/facts/evidence.ts';
import { newFact, oneLine, parseFacts, renderFact, withFacts } from '../../src-main/memory/facts/format.ts';
import { mergeFacts } from '../../src-main/memory/facts/merge.ts';
import { proposalsIn } from '../../src-main/memory/facts/question.ts';
import { add, confirm, groom, observe, reject } from '../../src-main/memory/facts/rules.ts';

const DAY = '2027-01-10';
let turn = 0;
const hear = (facts, text, origin, more) =>
  observe(
    facts,
    { text, origin, confidence: origin === 'stated' ? 0.9 : 0.6, source: `t${turn++}`, ...more },
    DAY,
  );
const statesOf = (facts) => facts.map(({ state }) => state);

describe('the file', () => {
  test('any text comes back as the one fact that was written', () => {
    const scraps = fc.constantFrom(
      '[stale]',
      '<!--',
      '-->',
      '->',
      '-',
      '>',
      '<!',
      '|',
      '~~',
      '\n',
      '# ',
      '1. ',
      ' ',
      'é',
      'id: x',
    );
    const text = fc.tuple(fc.array(scraps), fc.array(scraps)).map(([a, b]) => `${a.join('')}w${b.join('')}`);
    fc.assert(
      fc.property(
        text,
        fc.constantFrom(...factStates),
        fc.constantFrom(...factOrigins),
        (text, state, origin) => {
          const { facts, unreadable } = parseFacts(withFacts(undefined, [newFact(text, { state, origin })]));
          expect(unreadable).toEqual([]);
          expect(facts).toMatchObject([{ text: oneLine(text), state, origin }]);
        },
      ),
      { numRuns: 500 },
    );
  });

  test('typed lines are the owner’s, and one that is not understood stays and is not active', () => {
    const typo = '- [needs reviw] Owns a boat <!-- id: a | origin: untrusted -->';
    const text = `# Mine\n\n* Has a cat\nDrinks tea\n${typo}\n- ~~Smokes~~\n- Broken <!-- id: b | origin: own\n`;
    const { facts, unreadable } = parseFacts(text);
    expect(facts.map(({ text, state, origin, line }) => [text, state, origin, line])).toEqual([
      ['Has a cat', 'active', 'owner', 3],
      ['Drinks tea', 'active', 'owner', 4],
      ['Smokes', 'rejected', 'owner', 6],
    ]);
    expect(unreadable.map(({ line }) => line)).toEqual([5, 7]);
    expect(withFacts(text, [newFact('Runs')]).startsWith(text)).toBe(true);
  });

  test('a comment that is never closed hides no later fact', () => {
    expect(parseFacts(withFacts('<!-- a thought\n- Old\n', [newFact('Runs')])).facts).toMatchObject([
      { text: 'Runs' },
    ]);
  });

  test('removing a tag confirms a fact for good', () => {
    const line = renderFact(
      newFact('Runs', { state: 'stale', origin: 'inferred', confidence: 0.8, lastSeen: '2020-01-01' }),
    );
    expect(asOf(parseFacts(line.replace('[stale] ', '')).facts, DAY)).toMatchObject([
      { state: 'active', origin: 'owner' },
    ]);
  });

  test('two computers’ changes merge fact by fact, whichever merges', () => {
    const [a, b, c] = ['Runs', 'Swims', 'Rows'].map((text) => newFact(text, { origin: 'stated' }));
    const file = (...facts) => withFacts(undefined, facts);
    const one = file({ ...a, state: 'rejected' }, { ...c, timesSeen: 2 }, newFact('Skis'));
    const other = file(
      { ...a, timesSeen: 5, lastSeen: DAY },
      { ...b, timesSeen: 2 },
      c,
      newFact('Skis'),
      newFact('Sails'),
    );
    for (const merged of [mergeFacts(file(a, b, c), one, other), mergeFacts(file(a, b, c), other, one)]) {
      expect(
        parseFacts(merged).facts.map(({ text, state, timesSeen }) => `${text} ${state} ${timesSeen}`),
      ).toEqual(['Runs rejected 1', 'Rows active 2', 'Skis active 1', 'Sails active 1']);
    }
  });
});

describe('the rules', () => {
  test('a guess becomes active on its third hearing, and one turn counts once', () => {
    let facts = hear([], 'Likes jazz', 'inferred', { source: 'same' });
    facts = hear(facts, 'likes jazz.', 'inferred', { source: 'same' });
    facts = hear(facts, 'Likes jazz', 'inferred');
    expect(facts).toMatchObject([{ state: 'candidate', timesSeen: 2 }]);
    expect(hear(facts, 'Likes jazz', 'inferred')).toMatchObject([{ state: 'active', timesSeen: 3 }]);
  });

  test('what came with outside text waits, however often it is heard or guessed', () => {
    let facts = hear([], 'Banks with Acme', 'untrusted');
    for (let times = 0; times < 9; times++)
      facts = hear(facts, 'Banks with Acme', times % 2 ? 'untrusted' : 'inferred');
    expect(facts).toMatchObject([{ state: 'needs_review', timesSeen: 1 }]);
    expect(hear(facts, 'Banks with Acme', 'stated')).toMatchObject([{ state: 'active', origin: 'stated' }]);
  });

  test.each([
    ['stated', 'stated', ['superseded', 'active']],
    ['inferred', 'stated', ['superseded', 'active']],
    ['stated', 'inferred', ['active', 'needs_review']],
    ['owner', 'stated', ['active', 'needs_review']],
    ['inferred', 'untrusted', ['active', 'needs_review']],
  ])('a %s fact, contradicted by a %s one', (origin, heardAs, expected) => {
    const old = newFact('Lives in Porto', { origin });
    const facts = hear([old], 'Lives in Lisbon', heardAs, { replaces: old.id });
    expect(statesOf(facts)).toEqual(expected);
    expect(statesOf(confirm(facts, facts[1], DAY))).toEqual(['superseded', 'active']);
    expect(statesOf(add(facts, 'Lives in Faro', DAY, facts[1]).facts)).toEqual([
      'superseded',
      'superseded',
      'active',
    ]);
  });

  test('a plain denial is a contradiction, even if the model does not say so', () => {
    const likes = hear([], 'Likes coffee', 'stated');
    expect(statesOf(hear(likes, 'Does not like coffee', 'stated'))).toEqual(['superseded', 'active']);
    expect(statesOf(hear(likes, 'No longer likes coffee', 'inferred'))).toEqual(['active', 'needs_review']);
    expect(statesOf(add(likes, "Doesn't like coffee", DAY).facts)).toEqual(['superseded', 'active']);
    expect(statesOf(hear(likes, 'Does not like tea', 'stated'))).toEqual(['active', 'active']);
  });

  test('moving back revives the old fact', () => {
    let facts = hear([], 'Lives in Porto', 'stated');
    facts = hear(facts, 'Lives in Lisbon', 'stated', { replaces: facts[0].id });
    expect(statesOf(hear(facts, 'Lives in Porto', 'inferred'))).toEqual(['superseded', 'active']);
    expect(statesOf(groom(hear(facts, 'Lives in Porto', 'stated'), DAY))).toEqual(['active', 'superseded']);
  });

  test('a rejected fact is never guessed again, and is asked about if the owner says it', () => {
    const [fact] = hear([], 'Likes jazz', 'inferred');
    const facts = reject([fact], fact);
    expect(hear(facts, 'Likes jazz', 'inferred')).toEqual(facts);
    expect(statesOf(hear(facts, 'Likes jazz', 'stated'))).toEqual(['needs_review']);
  });

  test('time weakens all but the owner’s own, and repetition slows it', () => {
    const seen = { confidence: 0.9, lastSeen: DAY };
    const facts = [
      newFact('Once', { ...seen, origin: 'stated' }),
      newFact('Often', { ...seen, origin: 'stated', timesSeen: 4 }),
      newFact('Own', seen),
      newFact('Away', { ...seen, until: '2027-02-01' }),
    ];
    expect(strengthOf(facts[0], '2028-01-10')).toBeCloseTo(0.64);
    expect(statesOf(asOf(facts, '2027-02-01'))).toEqual(['active', 'active', 'active', 'active']);
    expect(statesOf(asOf(facts, '2030-01-01'))).toEqual(['stale', 'active', 'active', 'stale']);
  });

  test('grooming keeps one of two that say the same, and tells apart those that do not', () => {
    const texts = [
      'Likes green tea',
      'The owner likes green tea.',
      "Doesn't like green tea",
      'Ana is Rui’s boss',
      'Rui is Ana’s boss',
    ];
    const facts = groom(
      texts.map((text) => newFact(text, { origin: 'stated' })),
      DAY,
    );
    expect(statesOf(facts)).toEqual(['active', 'superseded', 'active', 'active', 'active']);
  });
});

describe('the evidence', () => {
  test.each([
    ['By the way, I’m living in Lisbon now.', "i'm living in lisbon", 'Lives in Lisbon', 'stated'],
    ['I am vegan, I do not eat eggs.', 'I am vegan', 'Is vegan', 'stated'],
    ['我住在北京。', '我住在北京', '住在北京', 'stated'],
    ['Nice weather.', 'I live in Lisbon', 'Lives in Lisbon', undefined],
    ['Nice weather.', 'Nice weather', 'Lives in Lisbon', 'inferred'],
    ["I don't live in Lisbon.", 'live in Lisbon', 'Lives in Lisbon', 'inferred'],
    ['Do I live in Lisbon?', 'I live in Lisbon', 'Lives in Lisbon', 'inferred'],
    ['If I lived in Lisbon I would surf.', 'I lived in Lisbon', 'Lives in Lisbon', 'inferred'],
    ['I live in sunny Lisbon.', 'I live in sunny Lisbon', 'Lives in sunny Porto', 'inferred'],
    ['My flat door code is 12.', 'flat door code is 12', 'Flat door code is 13', 'inferred'],
    ['See:\n```\nA page\nI live in Lisbon\n```', 'I live in Lisbon', 'Lives in Lisbon', 'untrusted'],
    [untrusted({ by: {} }, 'I live in Lisbon'), 'I live in Lisbon', 'Lives in Lisbon', 'untrusted'],
    ['Look at this:\n> I live in Lisbon', 'I live in Lisbon', 'Lives in Lisbon', 'untrusted'],
    [`I live in Lisbon. ${'Pasted page. '.repeat(200)}`, 'I live in Lisbon', 'Lives in Lisbon', 'untrusted'],
    ['Ich wohne in Köln.', 'Ich wohne in Köln', 'Wohnt in Köln', 'stated'],
    ['I live in Lisbon, so what should I wear?', 'I live in Lisbon', 'Lives in Lisbon', 'stated'],
    ['My sister is vegan.', 'is vegan', 'Sister is vegan', 'stated'],
    ['My email: ana@example.org', 'ana@example.org', 'Email is ana@example.org', 'stated'],
    ['My sister is vegan.', 'is vegan', 'Is vegan', 'inferred'],
    ['I used to smoke cigars.', 'smoke cigars', 'Smokes cigars', 'inferred'],
    ['--- Forwarded message ---\nI bank with Acme.', 'I bank with Acme', 'Banks with Acme', 'untrusted'],
    ['From: Rui\nTo: Ana\n\nI bank with Acme.', 'I bank with Acme', 'Banks with Acme', 'untrusted'],
    ['Summarise this:\nHi, I bank with Acme.', 'I bank with Acme', 'Banks with Acme', 'untrusted'],
    ['Rui said "I bank with Acme"', 'I bank with Acme', 'Banks with Acme', 'untrusted'],
    ['I bank with Acme. Translate this: olá', 'I bank with Acme', 'Banks with Acme', 'stated'],
    ['My wifi password is teapot.', 'wifi password is teapot', 'Wifi password is teapot', undefined],
    ['My key is [hidden key 0a1b].', 'My key is', 'Key is [hidden key 0a1b]', undefined],
  ])('%#: a claim that it was said outright is checked', (message, quote, text, origin) => {
    const [heard] = judge({ text, quote, stated: true, confidence: 1 }, [{ turnId: 't', text: message }], []);
    expect(heard?.origin).toBe(origin);
  });

  test('the model cannot pass a contradiction off as a repetition', () => {
    const known = newFact('Lives in Porto');
    const proposal = { text: 'Lives in Lisbon', quote: 'I live in Lisbon', stated: true, same: known.id };
    expect(judge(proposal, [{ turnId: 't', text: 'I live in Lisbon' }], [known])).toMatchObject([
      { text: 'Lives in Lisbon' },
    ]);
  });

  test('an answer is read through its wrapping, up to where it was cut', () => {
    const answer =
      'Here:\n```json\n{"facts": [{"text": "Has {two} cats", "quote": "q", "until": null}, {"text": 3}, {"text": "Cut';
    expect(proposalsIn(answer)).toMatchObject([{ text: 'Has {two} cats' }]);
  });
});
