// Importing ten years of daily logs and 100,000 messages: `node test/bench/import.ts`, after a build.
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { event, putDatabase } from '../migrate/fixtures.ts';
import { put, scratch, timed } from './support.ts';

const [LOGS, CONVERSATIONS, MESSAGES_EACH] = [3650, 100, 1000];
const home = scratch();
const source = join(home, '.openclaw');
const words = (seed) => `On day ${seed} we talked about the garden, the ferry timetable and what to cook. `;

put(join(source, 'openclaw.json'), '{}');
for (let day = 0; day < LOGS; day++) {
  const date = new Date(Date.UTC(2016, 0, 1 + day)).toISOString().slice(0, 10);
  put(join(source, 'workspace/memory', `${date}.md`), `- ${words(day)}\n`.repeat(25));
}
const sessions = Array.from({ length: CONVERSATIONS }, (_, at) => `s${at}`);
putDatabase(join(source, 'agents/main/agent/openclaw-agent.sqlite'), {
  session_windows: sessions.map((id) => ({ session_id: id, session_key: `agent:main:${id}` })),
  transcript_events: sessions.flatMap((id) =>
    Array.from({ length: MESSAGES_EACH }, (_, seq) => ({
      session_id: id,
      seq,
      event_json: event(`e${seq}`, `e${seq - 1}`, seq % 2 ? 'assistant' : 'user', words(seq).repeat(3)),
    })),
  ),
});

const figures = {};
for (const options of ['--dry-run', '--yes', '--refresh --yes', '--undo']) {
  const args = [resolve('dist/cli/apus.js'), 'migrate', ...options.split(' ')];
  const env = { PATH: process.env.PATH, HOME: home };
  figures[`migrate ${options}, ms`] = Math.round(
    await timed(() => execFileSync(process.execPath, args, { env })),
  );
}
console.table(figures);
