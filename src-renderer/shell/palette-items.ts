// All that the command palette can find.
import type { LucideIcon } from '@lucide/svelte';
import Archive from '@lucide/svelte/icons/archive';
import FileText from '@lucide/svelte/icons/file-text';
import MessageSquare from '@lucide/svelte/icons/message-square';
import Power from '@lucide/svelte/icons/power';
import Settings from '@lucide/svelte/icons/settings';
import SquarePen from '@lucide/svelte/icons/square-pen';
import User from '@lucide/svelte/icons/user';
import { shortcutOf } from '../../src-main/contract/screens.ts';
import { call } from '../lib/api.ts';
import { openSettings, sectionIds, sections } from '../settings/sections.svelte.ts';
import { agent } from '../state/agent.svelte.ts';
import { gateway } from '../state/gateway.svelte.ts';
import { navigation } from '../state/navigation.svelte.ts';
import { keysFor, screens } from './screens.ts';

/** Chat's own search reaches the older ones. */
const RECENT_CONVERSATIONS = 1000;

export interface PaletteItem {
  label: string;
  detail?: string;
  keys?: string;
  icon: LucideIcon;
  run(): unknown;
}

function gatewayItems(): PaletteItem[] {
  const { state, attached } = gateway.status;
  if (state === 'stopped' || state === 'failed')
    return [{ label: 'Start your agent', icon: Power, run: gateway.start }];
  return attached ? [] : [{ label: 'Stop your agent', icon: Power, run: gateway.stop }];
}

export const commandItems = (): PaletteItem[] => [
  { label: 'New conversation', icon: SquarePen, run: () => navigation.openConversation(crypto.randomUUID()) },
  ...screens.map(({ id, label, icon }) => ({
    label: `Go to ${label}`,
    icon,
    keys: keysFor(shortcutOf(id)),
    run: () => navigation.go(id),
  })),
  {
    label: 'Back up now',
    icon: Archive,
    run: () => call('backup.now', { agentId: agent.id }).then(() => navigation.go('backup')),
  },
  ...gatewayItems(),
  ...sectionIds.map((id) => ({
    label: `Settings: ${sections[id].title}`,
    detail: sections[id].intro,
    icon: Settings,
    run: () => openSettings(id),
  })),
  ...agent.all
    .filter(({ id }) => id !== agent.id)
    .map(({ id }) => ({ label: `Switch to ${id}`, icon: User, run: () => agent.show(id) })),
];

export async function loadPlaces(agentId: string | undefined): Promise<PaletteItem[]> {
  const [{ files }, { sessions }] = await Promise.all([
    call('agents.files.list', { agentId }),
    call('sessions.list', { agentId, limit: RECENT_CONVERSATIONS }),
  ]);
  return [
    ...files.map(({ path, purpose }) => ({
      label: path,
      detail: purpose,
      icon: FileText,
      run: () => navigation.openFile({ path }),
    })),
    ...sessions.map(({ key, title }) => ({
      label: title,
      detail: 'Conversation',
      icon: MessageSquare,
      run: () => navigation.openConversation(key),
    })),
  ];
}
