import { expect, test } from 'vitest';
import { neverWritten } from '../../src-main/config/plain-secrets.ts';
import { portTakenMessage } from '../../src-main/config/port.ts';
import { withoutCommands } from '../../src-main/contract/without-commands.ts';

test.each([
  [portTakenMessage(80), 'Another program is using port 80. Close it, or choose another port under Doctor.'],
  [neverWritten('it').message, 'Apus never writes a key to a file. Enter it in Settings instead.'],
  ['There is no job "a.b". "apus cron list" shows them all.', 'There is no job "a.b".'],
  ['SOUL.md is gone. Run "apus setup". Nothing is lost.', 'SOUL.md is gone. Nothing is lost.'],
  ['The file "apus notes.md" is too large.', 'The file "apus notes.md" is too large.'],
])('the app words %s without its command', (message, shown) => {
  expect(withoutCommands(message)).toBe(shown);
});
