// The message that opens a background run. Its file is in the system prompt already.
import type { BackgroundRun } from '../../contract/context.ts';

export const MAX_RECALLED = 5;
const RECALLED_CHARS = 200;

const tasks: Record<BackgroundRun, string> = {
  heartbeat:
    'Heartbeat: go through HEARTBEAT.md above, and do only what it asks. If something needs your owner, answer with just the message for them. Otherwise answer HEARTBEAT_OK.',
  reflection:
    'Reflection: follow CONTEMPLATION.md above. Your notes are in MEMORY.md and memory/YYYY-MM-DD.md. Save each thought worth keeping with memory_save. To change one of your instructions, edit its file: your owner gets that as a proposal. End with one line on what you did, or NO_REPLY if there was nothing to keep.',
  boot: 'Start-up: Apus has just started. Do what BOOT.md above asks. No one reads your answer, so use the message tool for anything that your owner should get. Then answer NO_REPLY.',
};

/** `told` are the latest alerts. Only the model can tell that other words say the same thing. */
export function openingWords(run: BackgroundRun, told: string[] = []): string {
  if (told.length === 0) return tasks[run];
  const quoted = told.map((text) => `- ${JSON.stringify(text.slice(0, RECALLED_CHARS).toWellFormed())}`);
  return [
    tasks[run],
    '',
    'Your owner has been told these already. Do not say them again, in any words:',
    ...quoted,
  ].join('\n');
}
