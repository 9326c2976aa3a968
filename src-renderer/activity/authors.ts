import type { LucideIcon } from '@lucide/svelte';
import AppWindow from '@lucide/svelte/icons/app-window';
import Bot from '@lucide/svelte/icons/bot';
import Import from '@lucide/svelte/icons/import';
import RefreshCw from '@lucide/svelte/icons/refresh-cw';
import Sprout from '@lucide/svelte/icons/sprout';
import Stethoscope from '@lucide/svelte/icons/stethoscope';
import UserRound from '@lucide/svelte/icons/user-round';
import type { Author } from '../../src-main/contract/history.ts';
import { agent } from '../state/agent.svelte.ts';

export const authors: Record<Author, { readonly name: string; icon: LucideIcon }> = {
  you: { name: 'You', icon: UserRound },
  agent: {
    get name() {
      return agent.name;
    },
    icon: Bot,
  },
  outside: { name: 'Another program', icon: AppWindow },
  sync: { name: 'Another computer', icon: RefreshCw },
  doctor: { name: 'Doctor', icon: Stethoscope },
  import: { name: 'Import', icon: Import },
  setup: { name: 'Setup', icon: Sprout },
};
