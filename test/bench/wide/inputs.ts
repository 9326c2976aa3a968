// The calls and commands that need nothing made for them first.
import { wordAt } from '../logs.ts';

export const main = { sessionKey: 'main' };
const soul = { path: 'SOUL.md', content: 'Be kind.\n' };
export const hourly = {
  name: 'Hourly',
  schedule: { kind: 'cron', expr: '0 * * * *' },
  message: 'Look about.',
};

const WITHOUT_INPUT = `agents.list agents.status agents.files.list approvals.list safety.get background.status backup.status
  channels.status channels.connection pairing.list folders.list sessions.list context.get personas.list facts.list
  memory.logs gateway.status logs.read history.list review.list jobs.list jobs.runs leaks.list mcp.list webSearch.get
  meaning.status migrate.find models.providers models.available models.fallbacks moving.places remote.status
  remote.conflicts config.schema config.text.get skills.list spend.report spend.caps waiting.list
  waiting.approvals ritual.preview doctor.run`;

export const READS = [
  ...WITHOUT_INPUT.split(/\s+/).map((name) => [name, {}]),
  ['agents.files.get', { name: 'SOUL.md' }],
  ['agents.files.search', { query: 'needle' }],
  ['background.forecast', { run: 'heartbeat', every: '1h' }],
  ['sessions.list, a page', { limit: 100 }],
  ['sessions.get', main],
  ['sessions.get, all of it', { sessionKey: 'long', limit: 2 ** 31 }],
  ['sessions.choices', main],
  ['sessions.folder', main],
  ['sessions.ofTurns', { turnIds: ['main-0'] }],
  ['sessions.search, common', { query: 'ba' }],
  ['sessions.search, no hit', { query: 'needle' }],
  ['context.ofDraft', soul],
  ['context.ofTurn', { turnId: 'main-0' }],
  ['context.flags', { path: 'SOUL.md' }],
  ['facts.mentions', { what: 'needle' }],
  ['memory.search, signs', { query: ':-)' }],
  ['memory.search, a date', { query: `What of ${wordAt(1)} in March 1926?` }],
  ['memory.search, a slip', { query: `${wordAt(1)} ${wordAt(2)} ${wordAt(3)}x` }],
  ['memory.index', {}],
  ['doctor.fix, a dry run', { dryRun: true }],
  ['history.list, one file', { path: 'SOUL.md' }],
  ['history.list, one author', { author: 'doctor' }],
  ['history.list, no hit', { search: 'needle' }],
  ['history.ofTurn', { turnId: 'main-0' }],
  ['jobs.preview', hourly],
  ['config.get', { key: 'gateway.port' }],
  ['config.text.check', { content: '{}' }],
  ['config.text.help', { content: '{}', offset: 1 }],
  ['spend.report, a year', { days: 365 }],
];

export const TOOL_INPUTS = { memory_save: { text: 'Likes tea' }, exec: { command: 'true' } };

export const COMMANDS = [
  'agent -m Hello --session cli',
  'agents list',
  'context',
  'skills list',
  'history',
  'review',
  'memory search garden',
  'memory list',
  'memory index --no-meaning',
  'files list',
  'files search needle',
  'sessions list',
  'sessions show main',
  'sessions search needle',
  'sessions export main',
  'backup secrets',
  'spend',
  'cron runs',
  'backup status',
  'backup now',
  'cron list',
  'doctor',
];
