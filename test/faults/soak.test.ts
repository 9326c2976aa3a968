import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { chatReply } from '../support/raw-provider.ts';
import { calling, homeWithModel, textOf } from './model.ts';
import { eventually, launchGateway } from './processes.ts';
import { dice, report, SOAK_SECONDS } from './scale.ts';

const CONVERSATIONS = 64;
const SAMPLES = SOAK_SECONDS > 0 ? 20 : 3;
const PAUSE_MS = SOAK_SECONDS > 0 ? 8000 : 0;
const MIB = 2 ** 20;
const TAG = /talk\d+turn\d+/g;
const ownersOf = (text) => new Set(text.match(TAG)?.map((tag) => tag.split('turn')[0]));

test.skipIf(process.platform === 'win32')(
  '64 conversations at once',
  { timeout: (SOAK_SECONDS * 2 + 120) * 1000 },
  async () => {
    const faults = [];
    let gate;
    const apus = await homeWithModel(({ messages, asked, isAfterTool }) => {
      const said = messages
        .filter(({ role }) => role !== 'system')
        .map(textOf)
        .join(' ');
      if (ownersOf(said).size > 1) faults.push(`One request held ${[...ownersOf(said)]}`);
      const tag = asked.match(TAG)?.at(-1) ?? 'nothing';
      if (!isAfterTool && asked.includes('Write'))
        return calling('write', { path: `notes/${tag}.md`, content: tag });
      if (!isAfterTool && asked.includes('Search'))
        return calling('grep', { pattern: 'walrus', path: 'SOUL.md' });
      return gate && tag !== 'nothing' ? gate(`Heard ${tag}`) : `Heard ${tag}`;
    });
    const gateway = await launchGateway(apus, { flags: ['--expose-gc'] });
    const { below, pick } = dice('soak');
    const sent = Array.from({ length: CONVERSATIONS }, () => []);

    /** Through the contract, OpenAI's protocol, or that as a stream. */
    async function ask(number, text) {
      if (number % 3 === 0) {
        const turn = await gateway.call('chat.send', { sessionKey: `talk${number}`, text });
        return (
          turn.error ?? turn.parts.find(({ status }) => status === 'failed')?.output ?? turn.parts.at(-1).text
        );
      }
      const stream = number % 3 === 1;
      const messages = [{ role: 'user', content: text }];
      const response = await gateway.post('/v1/chat/completions', {
        model: 'apus/main',
        user: `talk${number}`,
        messages,
        stream,
      });
      if (!stream)
        return response.json().then((body) => body.choices?.[0].message.content ?? body.error.message);
      const chunks = (await response.text()).match(/(?<=^data: ){.*/gm).map((line) => JSON.parse(line));
      return chunks.map(({ choices, error }) => error?.message ?? choices[0]?.delta.content ?? '').join('');
    }
    async function say(number) {
      const tag = `talk${number}turn${sent[number].length}`;
      sent[number].push(tag);
      const answer = await ask(number, `${pick(['Write', 'Search', ...Array(8).fill('Say')])} ${tag}`);
      if (answer !== `Heard ${tag}`) faults.push(`${tag}: ${answer}`);
    }
    /** The model answers none until all 64 are with it. */
    async function allAtOnce() {
      const waiting = [];
      gate = (text) => (response) => {
        if (waiting.push(() => chatReply(text)(response)) < CONVERSATIONS) return;
        gate = undefined;
        for (const answer of waiting.reverse()) answer();
      };
      await Promise.all(sent.map((_, number) => say(number)));
    }

    const samples = [];
    const start = performance.now();
    while (samples.length < SAMPLES) {
      const end = start + ((samples.length + 1) * SOAK_SECONDS * 1000) / SAMPLES;
      await Promise.all(
        sent.map(async (_, number) => {
          for (let pause; performance.now() + (pause = below(PAUSE_MS)) < end; await say(number))
            await sleep(pause);
        }),
      );
      await allAtOnce();
      delete gateway.seen.measured;
      await gateway.order({ measure: true });
      await eventually(() => gateway.seen.measured).toBeDefined();
      samples.push(gateway.seen.measured);
    }

    const shown = (name, unit = 1) =>
      samples.map((each) => Math.round((each[name] / unit) * 10) / 10).join(' ');
    report(
      `Soak: ${sent.flat().length} turns in ${Math.round((performance.now() - start) / 1000)} s, ${faults.length} faults`,
    );
    report(`  heap MiB: ${shown('heap', MIB)}\n  resident MiB: ${shown('rss', MIB)}`);
    report(`  open files: ${shown('files')}\n  handles: ${shown('handles')}`);
    expect([faults.slice(0, 5), gateway.seen.stderr]).toEqual([[], '']);
    const stored = [];
    for (const { key } of (await gateway.call('sessions.list')).sessions) {
      const { turns } = await gateway.call('sessions.get', { sessionKey: key, limit: 100_000 });
      stored.push(turns.map(({ text, status }) => `${text.match(TAG)} ${status}`).join());
    }
    expect(stored.sort()).toEqual(sent.map((tags) => tags.map((tag) => `${tag} done`).join()).sort());

    // The first quarter is for warming up. A leak lifts even the least of the last quarter above all of the second.
    const quarter = Math.ceil(SAMPLES / 4);
    const valuesIn = (from, name) => samples.slice(from, from + quarter).map((each) => each[name]);
    const growth = (name) =>
      Math.min(...valuesIn(SAMPLES - quarter, name)) - Math.max(...valuesIn(quarter, name));
    expect(growth('heap') / MIB).toBeLessThan(4);
    if (SOAK_SECONDS > 0) expect(growth('rss') / MIB).toBeLessThan(25);
    // A backup may be under way, with a few gits and their pipes.
    for (const name of ['files', 'handles']) expect(growth(name), name).toBeLessThan(CONVERSATIONS / 2);
  },
);
