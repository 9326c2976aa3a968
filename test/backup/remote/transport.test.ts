import { expect, test, vi } from 'vitest';
import { findBranch } from '../../../src-main/backup/remote/transport.ts';
import { scratchFolder } from '../../support/home.ts';

test.each([
  ['ERROR: The project you were looking for could not be found.', 'There is no backup'],
  ['ERROR: Your account has been blocked.', 'Git said: ERROR: Your account has been blocked.'],
])("GitLab's framed answer over SSH is understood: %s", async (words, sentence) => {
  // A stand-in for ssh, which connects to nothing.
  vi.stubEnv('GIT_SSH_COMMAND', `printf 'remote: %s\\n' '' ===== '' '${words}' >&2; false`);
  const address = { kind: 'ssh', url: 'git@forge.invalid:me/agent.git' };
  await expect(findBranch(scratchFolder(), { address })).rejects.toThrow(sentence);
});
