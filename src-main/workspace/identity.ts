// Who the agent is, as IDENTITY.md says.
import type { Identity } from '../contract/agents.ts';
import { ApusError } from '../contract/error.ts';
import { identityFields, parseIdentity, withField } from '../contract/identity-text.ts';
import { readText, updateText } from './text-files.ts';
import type { Workspace } from './workspace.ts';

export { parseIdentity, withField };

/** A file that cannot be read gives no identity; the receipt and doctor say why. */
export function readIdentity(workspace: Workspace): Identity {
  try {
    return parseIdentity(readText(workspace, 'IDENTITY.md')?.content ?? '');
  } catch (error) {
    if (error instanceof ApusError) return {};
    throw error;
  }
}

/** An empty value clears its field, and an absent one leaves it. */
export function changeIdentity(workspace: Workspace, values: Identity): Identity {
  const { content } = updateText(workspace, 'IDENTITY.md', { author: 'you' }, (text = '# Identity\n\n') =>
    identityFields.reduce((soFar, field) => {
      const value = values[field];
      return value === undefined ? soFar : withField(soFar, field, value);
    }, text),
  );
  return parseIdentity(content);
}
