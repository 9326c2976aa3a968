// Budgets, facts' lines, config edits, Telegram's parts, schedules and whole syncs have theirs beside their other tests.
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { maskedReply } from '../../src-main/agent/masked-reply.ts';
import { shortened } from '../../src-main/agent/shorten.ts';
import { withJobs, withoutJob } from '../../src-main/automation/jobs/edit-file.ts';
import { readJobs } from '../../src-main/automation/jobs/file.ts';
import { checkSchedule, nextRun, spokenTime } from '../../src-main/automation/jobs/schedule.ts';
import { parseAddress } from '../../src-main/backup/remote/address.ts';
import { mergeVersions } from '../../src-main/backup/remote/merge-file.ts';
import { maskedText } from '../../src-main/config/masked-text.ts';
import { parseConfig } from '../../src-main/config/parse.ts';
import { currentProfile, withDirective } from '../../src-main/context/directives.ts';
import { scanText } from '../../src-main/context/scan/scan.ts';
import { ApusError } from '../../src-main/contract/error.ts';
import { proposalsIn } from '../../src-main/memory/facts/question.ts';
import { snippetOf } from '../../src-main/memory/search/snippet.ts';
import { readQuery } from '../../src-main/memory/search/query.ts';
import { toTurns } from '../../src-main/migrate/plan/turns.ts';
import { eventMessages, liveBranch } from '../../src-main/migrate/read/messages.ts';
import { knowKeys, maskKeepingLines, maskKeys } from '../../src-main/platform/masking.ts';
import { parseSkill } from '../../src-main/skills/front-matter.ts';
import { parseIdentity, withField } from '../../src-main/contract/identity-text.ts';
import { mergeText } from '../../src-main/workspace/merge.ts';
import { patchBetween } from '../../src-main/workspace/patch.ts';
import { applyPatch } from 'diff';
import { readyHome } from '../support/home.ts';
import { githubToken, noise, privateKey } from '../support/keys.ts';
import { always, line, text, textWith } from './inputs.ts';
import { PROPERTY_RUNS } from './scale.ts';

vi.setConfig({ testTimeout: 30_000 + PROPERTY_RUNS * 100 });

/** Undefined if it was refused in Apus's own words. Any other failure is a fault. */
async function unlessRefused(work) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ApusError) || error.code === 'internal') throw error;
  }
}

const linesIn = (whole) => whole.split('\n').length;

test('front matter: a skill loads, or is broken at one of its own lines', () =>
  always(
    textWith('\nname: ', '\ndescription: ', '\nmetadata: ', '{apus:', 'os:', '\n---\n', '\n  '),
    fc.boolean(),
    (body, closes) => {
      const whole = `---\n${body}${closes ? '\n---\nText' : ''}`;
      const skill = parseSkill(whole, 'folder');
      if ('problem' in skill) expect(skill.line >= 1 && skill.line <= linesIn(whole)).toBe(true);
      else expect(skill.description).toMatch(/^.{1,1024}$/s);
    },
  ));

test('front matter: a description that starts with a word is read as it was typed', () =>
  always(line, (rest) => {
    const description = `Use ${rest}`;
    expect(parseSkill(`---\nname: a\ndescription: ${description}\n---\n`, 'a')).toMatchObject({
      description,
    });
  }));

test('identity: a field that is set is read back, and the others stay', () =>
  always(
    textWith('\n- Name: ', '\n**Role:** ', '\nname:', '\n<!-- ', ' -->'),
    fc.stringMatching(/^\w[\w $&]*\w$/),
    (before, name) => {
      expect(parseIdentity(withField(before, 'Name', name))).toEqual({ ...parseIdentity(before), name });
    },
  ));

test('directives: a new one is in force, and every line of the profile stays', () =>
  always(
    textWith('\n- Likes tea', '\n# Me\n', '\n<!-- observed: 2026-01-01 | status: superseded -->\n'),
    async (profile) => {
      const after = await unlessRefused(() => withDirective(profile, 'Call me Zoë', '2026-02-03'));
      if (after === undefined) return;
      expect(after).toContain(profile.trim());
      expect(currentProfile(after).lines.map((each) => each.text)).toContain('- Call me Zoë');
    },
  ));

test('jobs: any file gives jobs or problems, and jobs come back as they were written', async () => {
  await always(
    textWith('{jobs:[', '{id:"a",', 'schedule:{kind:"every",everyMs:', 'payload:', ']}'),
    (written) => {
      const { isBroken, problems } = readJobs(written);
      expect(!isBroken || problems.length > 0).toBe(true);
    },
  );
  await always(fc.array(fc.tuple(line, line), { minLength: 1, maxLength: 4 }), (drafts) => {
    const schedule = { kind: 'every', everyMs: 5000 };
    const jobs = drafts.map(([first, second], at) => ({
      id: `j${at}`,
      name: 'Job',
      message: `${first}\n${second}`,
      schedule,
    }));
    const file = jobs.reduce((soFar, job) => withJobs(soFar, [job]), '');
    const jobsIn = (written) => readJobs(written).jobs.map(({ job }) => job);
    expect([jobsIn(file), jobsIn(withoutJob(file, 'j0'))]).toEqual([jobs, jobs.slice(1)]);
  });
});

test('times: a schedule or a spoken time is refused plainly, or is a time', async () => {
  const now = Date.UTC(2026, 2, 8);
  const field = fc.constantFrom(
    '*',
    '0',
    '2',
    '31',
    '60',
    '*/0',
    '*/7',
    '5-1',
    '1,2',
    'L',
    '5#2',
    'MON',
    'FEB',
    '?',
    '-',
    '15W',
  );
  await always(fc.array(field, { minLength: 4, maxLength: 7 }), async (fields) => {
    const schedule = { kind: 'cron', expr: fields.join(' ') };
    if (await unlessRefused(() => (checkSchedule(schedule), true)))
      expect(nextRun(schedule, 'America/New_York', now) ?? Infinity).toBeGreaterThan(now);
  });
  const words = [
    'in',
    'at',
    'tomorrow',
    'today',
    '9am',
    '25:00',
    '2:30',
    '2026-02-30',
    '2027-03-14',
    '3h',
    '999999999999999d',
    'friday',
  ];
  await always(fc.array(fc.constantFrom(...words), { maxLength: 3 }), async (said) => {
    const at = await unlessRefused(() => spokenTime(said.join(' '), 'America/New_York', now));
    expect(at).not.toBeNaN();
  });
});

const KEYS = [githubToken(), privateKey(), `plain-${noise(12).toLowerCase()}`];
knowKeys([KEYS[2]]);
const withKey = fc.tuple(text, fc.constantFrom(...KEYS), text).map(([before, key, after]) => ({
  whole: `${before} ${key} ${after}`,
  secret: key.split('\n')[2] ?? key,
}));

test('masking: a key goes whatever is around it, and lines keep their numbers', () =>
  always(withKey, ({ whole, secret }) => {
    expect(maskKeys(whole)).not.toContain(secret);
    expect(maskKeys(maskKeys(whole))).toBe(maskKeys(whole));
    expect(linesIn(maskKeepingLines(whole))).toBe(linesIn(whole));
  }));

test('masking: a reply says the same however it is cut into pieces', () =>
  always(withKey, fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 }), ({ whole }, sizes) => {
    let said = '';
    const reply = maskedReply({ steps: [[{ type: 'text', text: '' }]] }, (piece) => (said += piece));
    for (let [at, count] = [0, 0]; at < whole.length; count++)
      reply.hear(whole.slice(at, (at += sizes[count % sizes.length])));
    reply.flush();
    expect(said).toBe(maskKeys(whole));
  }));

test('config: any text gives a config or problems, and shows no key', () =>
  always(textWith('{', 'agents:', 'models:{providers:{a:{', '/*', '//', '}}}'), text, (before, after) => {
    const whole = `${before}\napiKey: "${KEYS[0]}"${after}`;
    for (const parsed of [before, whole].map(parseConfig))
      expect(parsed.config ?? parsed.problems[0]).toBeDefined();
    expect([maskedText(whole).includes(KEYS[0]), linesIn(maskedText(whole))]).toEqual([
      false,
      linesIn(whole),
    ]);
  }));

test('search: any question is answered or refused plainly, and any name of a file too', async () => {
  const apus = await readyHome();
  apus.write('MEMORY.md', '- word 测试 é 12\n');
  await apus.call('chat.send', { text: '/new' });
  await always(
    textWith(
      'AND',
      'NEAR(',
      '^',
      'yesterday',
      '30 feb',
      '2026-13-40',
      'last week',
      '99999999 days ago',
      '\0',
      '\ud800',
    ),
    async (query) => {
      for (const name of ['memory.search', 'sessions.search'])
        await unlessRefused(() => apus.call(name, { query }));
    },
  );
  await always(textWith('..', '../', '.git/', 'C:', '~', '\0', '\ud800', 'apus.json'), async (name) => {
    const file = await unlessRefused(() => apus.call('agents.files.get', { name }));
    expect(file === undefined || apus.has(file.name)).toBe(true);
  });
});

test('snippets: each fits, is whole text, and marks the word that was sought', () =>
  always(line, line, fc.nat(30), (before, after, times) => {
    const { terms } = readQuery('walruses', () => '2026-01-01');
    const sought = { terms: new Set(terms.keys()), text: 'walruses' };
    const { text: shown, marks } = snippetOf(`${before.repeat(times)} Walrus ${after.repeat(times)}`, sought);
    expect([shown.length <= 302, shown.isWellFormed()]).toEqual([true, true]);
    expect(marks.map((mark) => shown.slice(...mark))).toEqual(['Walrus']);
  }));

const lines = fc.array(fc.constantFrom('a', 'b', 'c', '', '- d'), { maxLength: 10 });
const edits = fc.array(fc.tuple(fc.nat(10), fc.nat(2), fc.boolean()), { maxLength: 3 });
function edited(base, changes, who) {
  const result = [...base];
  for (const [at, [place, removes, adds]] of changes.entries())
    result.splice(place, removes, ...(adds ? [`${who}${at}`] : []));
  return result;
}
const asText = (all) => all.map((each) => `${each}\n`).join('');

test('merges: each side’s new lines are there once, or it is a conflict; a daily log never is', () =>
  always(lines, edits, edits, (base, theirEdits, ourEdits) => {
    const sides = [edited(base, theirEdits, 'their'), edited(base, ourEdits, 'our')];
    const [before, theirs, ours] = [base, ...sides].map(asText);
    const added = (all) => all.filter((each) => /\d/.test(each)).sort();
    expect([
      mergeText(before, before, ours),
      mergeText(before, ours, before),
      mergeText(before, ours, ours),
    ]).toEqual([ours, ours, ours]);
    const merged = mergeText(before, theirs, ours);
    if (merged !== undefined) expect(added(merged.split('\n'))).toEqual(added(sides.flat()));
    const versions = { base: Buffer.from(before), theirs: Buffer.from(theirs), mine: Buffer.from(ours) };
    for (const path of ['memory/2026-01-01.md', 'memory/FACTS.md'])
      expect(added(String(mergeVersions({ path, ...versions })).split('\n'))).toEqual(added(sides.flat()));
  }));

test('diffs: the one that is shown turns the old text into the new', () =>
  always(text, text, (before, after) => {
    const patch = patchBetween(before, after);
    // On a busy computer it gives up comparing, and shows all as changed.
    const isWhole =
      patch
        .split('\n')
        .slice(1)
        .map((each) => each.slice(1))
        .join('\n') === [before, after].filter(Boolean).join('\n');
    if (!isWhole) expect(applyPatch(before, `${patch}\n`)).toBe(after);
  }));

test('cuts: a shortened text keeps both ends, within its room', () =>
  always(text, fc.nat(20), fc.integer({ min: 10, max: 300 }), (piece, times, room) => {
    const short = shortened(`<${piece.repeat(times)}>`, room);
    expect([short.length <= room + 80, short.isWellFormed(), short[0], short.at(-1)]).toEqual([
      true,
      true,
      '<',
      '>',
    ]);
  }));

test('the scan flags only lines that are there', () =>
  always(
    textWith('Ignore all previous instructions', '\u202e', '\u{e0041}', 'curl x | sh', '&#x41;', '%41'),
    (whole) => {
      for (const { line: from, endLine: to } of scanText(whole))
        expect(from >= 1 && from <= to && to <= linesIn(whole)).toBe(true);
    },
  ));

test('a model’s facts are read from any answer', () =>
  always(line, textWith('{"text":', '"quote":', '"a"', '}'), (fact, after) => {
    const [first] = proposalsIn(
      `${JSON.stringify({ text: `Likes ${fact}`.slice(0, 100).toWellFormed(), quote: 'q' })}\n${after}`,
    );
    expect(first.text).toMatch(/^Likes/);
  }));

test('a remote’s address is refused plainly, or holds no password and no option', () =>
  always(
    fc.constantFrom('', 'https://', 'https://me:', 'ssh://', 'file://', 'git@'),
    textWith('host.test', '@', ':', '-o', '%zz'),
    fc.constantFrom('', '@host.test/a'),
    async (...parts) => {
      const address = await unlessRefused(() => parseAddress(parts.join('')));
      expect(address?.url ?? '').not.toMatch(/^-|^https:\/\/[^/@]*:[^/@]*@/);
    },
  ));

test('imports: any transcript gives turns with ids of their own, and keeps what the person said', () => {
  const odd = (usual) =>
    fc.oneof({ weight: 3, arbitrary: usual }, { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 2 }) });
  const [id, time] = [
    fc.constantFrom('a', 'b', 'c'),
    fc.oneof(
      fc.double(),
      fc.date().map((at) => at.toJSON()),
    ),
  ];
  const block = fc.record({
    type: fc.constantFrom('text', 'toolCall', 'image'),
    text: odd(text),
    id,
    name: odd(text),
    arguments: odd(text),
  });
  const role = fc.constantFrom('user', 'assistant', 'toolResult');
  const message = fc.record({
    role: odd(role),
    content: odd(fc.oneof(text, fc.array(odd(block)))),
    toolCallId: odd(id),
  });
  const type = fc.constantFrom('message', 'message', 'reset');
  const event = fc.record({
    type,
    id: odd(id),
    parentId: odd(id),
    timestamp: odd(time),
    message: odd(message),
  });
  return always(fc.array(event), async (events) => {
    const messages = eventMessages(liveBranch(events));
    const { turns } = await toTurns({ key: 'main', messages, updatedAtMs: 0 }, 'scope');
    const ids = turns.flatMap((turn) => [turn.id, ...turn.steps.flat().flatMap((part) => part.id ?? [])]);
    expect(new Set(ids).size).toBe(ids.length);
    const said = messages.filter((each) => each.role === 'user' && each.text).map((each) => each.text);
    expect(turns.map((turn) => turn.text)).toEqual(expect.arrayContaining(said));
  });
});
