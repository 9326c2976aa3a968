import type { Audience } from '../../src-main/contract/common.ts';

export const audiences: Record<Audience, { label: string; detail: string }> = {
  main: { label: 'With you', detail: 'In a private chat with you, it gets your profile and its memory.' },
  group: {
    label: 'In a group',
    detail: 'With anyone else present, your profile and its memory stay private.',
  },
  subagent: {
    label: 'As a helper',
    detail: 'A helper that it starts for one task gets only the working rules.',
  },
  cron: { label: 'On a schedule', detail: 'A scheduled job starts with none of these files.' },
  background: { label: 'On its own', detail: 'When it works in the background, it has no chat history.' },
};

export const audienceOptions = Object.entries(audiences).map(([value, { label }]) => ({
  value: value as Audience,
  label,
}));
