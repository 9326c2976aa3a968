import * as z from 'zod';
import { ApusError } from '../../contract/error.ts';
import { MAX_FACT_CHARS } from '../../contract/facts.ts';
import { todayOf } from '../../memory/today.ts';
import { maskKeys } from '../../platform/masking.ts';
import { standardFile } from '../../workspace/file-map.ts';
import { locate } from '../../workspace/locate.ts';
import { leadsToStanding } from '../../workspace/review-rules.ts';
import { updateText } from '../../workspace/text-files.ts';
import { defineTool, type Tool } from './tool.ts';

const PROFILE = 'USER.md';

const userDirective = defineTool({
  kind: 'memory',
  description: 'Add how your owner wants things done to USER.md. replaces: the directive that it overrides.',
  input: z.object({ text: z.string().trim().min(1).max(MAX_FACT_CHARS), replaces: z.string().nullish() }),
  async run({ text, replaces }, { workspace, by }) {
    const { currentProfile, withDirective } = await import('../../context/directives.ts');
    if (leadsToStanding(workspace, locate(workspace, PROFILE)))
      throw new ApusError(
        'forbidden',
        `${PROFILE} is a link to one of your instructions. Propose it with edit.`,
      );
    const { path, content, change } = updateText(workspace, PROFILE, by, (profile = '# About your owner\n') =>
      withDirective(profile, maskKeys(text), todayOf(workspace), replaces ?? undefined),
    );
    if (!change) return `${path} says so already; nothing changed.`;
    const isTooLong = currentProfile(content).chars > (standardFile(PROFILE)?.maxChars ?? Infinity);
    return `Saved to ${path}.${isTooLong ? ' It is now too long to be sent whole, so shorten it.' : ''}`;
  },
});

export const factTools: Record<string, Tool> = { user_directive: userDirective };
