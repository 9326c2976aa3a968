// The first meeting: the owner's answers become IDENTITY.md, SOUL.md and USER.md, and BOOTSTRAP.md goes.
import type { RitualAnswers } from '../contract/agents.ts';
import { ApusError } from '../contract/error.ts';
import { localTime } from '../platform/clock.ts';
import { RITUAL_FILE } from './file-map.ts';
import { withField } from './identity.ts';
import { exists } from './locate.ts';
import { templateOf } from './seed.ts';
import { checkPresent, endRitual } from './stage.ts';
import { deleteFile, readText, type TextWrite } from './text-files.ts';
import type { Workspace } from './workspace.ts';

export function checkRitualOpen(workspace: Workspace): void {
  if (checkPresent(workspace) === 'ritual') return;
  throw new ApusError(
    'invalid_input',
    'The first meeting is over. Edit IDENTITY.md, SOUL.md or USER.md instead.',
  );
}

const withParagraphs = (text: string, ...paragraphs: (string | undefined)[]) =>
  `${[text.trimEnd(), ...paragraphs].filter(Boolean).join('\n\n')}\n`;

/** Adds to the files as they are, so that what the owner wrote stays. A preview may lack some answers. */
export function planRitual(workspace: Workspace, answers: Partial<RitualAnswers>): TextWrite[] {
  const { name, vibe, emoji, userName, timezone } = answers;
  const voice = [name && `You are ${name}.`, vibe && `Your manner: ${vibe}`].filter(Boolean).join(' ');
  const observed = `<!-- observed: ${localTime(new Date(), timezone).date} | status: active -->`;
  const plan = (path: string, change: (text: string) => string): TextWrite => {
    const file = readText(workspace, path);
    return {
      path: file?.path ?? path,
      content: change(file?.content ?? templateOf(path)),
      baseHash: file?.hash ?? null,
    };
  };
  // IDENTITY.md is last, because a name in it is what marks the ritual as done.
  return [
    plan('SOUL.md', (text) => withParagraphs(text, voice && '## Voice', voice)),
    plan('USER.md', (text) =>
      withParagraphs(
        text,
        userName && `${observed}\n- Call them ${userName}.`,
        timezone && `${observed}\n- Give times in ${timezone}.`,
      ),
    ),
    plan('IDENTITY.md', (text) =>
      Object.entries({ Name: name, Vibe: vibe, Emoji: emoji }).reduce(
        (soFar, [field, value]) => (value ? withField(soFar, field, value) : soFar),
        text,
      ),
    ),
  ];
}

export function closeRitual(workspace: Workspace): void {
  if (exists(workspace, RITUAL_FILE)) deleteFile(workspace, RITUAL_FILE, { author: 'you' });
  endRitual(workspace);
}
