import type { Component } from 'svelte';
import { inApp } from '../lib/api.ts';
import { navigation } from '../state/navigation.svelte.ts';

interface SettingsSection {
  title: string;
  intro: string;
  load(): Promise<{ default: Component }>;
}

const all = {
  agent: {
    title: 'Agent',
    intro: 'Its manner, its clock, and where its files are.',
    load: () => import('./AgentSettings.svelte'),
  },
  models: {
    title: 'Models and keys',
    intro: 'The AI that your agent thinks with, and who provides it.',
    load: () => import('./Models.svelte'),
  },
  safety: {
    title: 'Safety',
    intro: 'What your agent may do without asking you.',
    load: () => import('./Safety.svelte'),
  },
  telegram: {
    title: 'Telegram',
    intro: 'Your agent on your phone, and who may talk to it there.',
    load: () => import('./Telegram.svelte'),
  },
  tools: {
    title: 'Tools and apps',
    intro: 'Let your agent search the web, and use your other apps through MCP.',
    load: () => import('./MoreTools.svelte'),
  },
  computer: {
    title: inApp ? 'This computer' : 'Settings file',
    intro: inApp ? 'How Apus behaves here.' : 'For the computer that your agent runs on.',
    load: () => import('./ThisComputer.svelte'),
  },
  import: {
    title: 'Import an agent',
    intro: 'Bring over an agent from another app, with its memory.',
    load: () => import('../migrate/ImportFlow.svelte'),
  },
  log: {
    title: 'Log',
    intro: 'What Apus noted while it ran your agent. Keys are hidden.',
    load: () => import('./Log.svelte'),
  },
} satisfies Record<string, SettingsSection>;

export type SectionId = keyof typeof all;
export const sections: Record<SectionId, SettingsSection> = all;
export const sectionIds = Object.keys(all) as SectionId[];

/** It outlives the screen, which is made anew for each agent. */
export const settings = $state<{ section?: SectionId }>({});

export function openSettings(section: SectionId): void {
  settings.section = section;
  navigation.go('settings');
}
