import type { LucideIcon } from '@lucide/svelte';
import Activity from '@lucide/svelte/icons/activity';
import Archive from '@lucide/svelte/icons/archive';
import Brain from '@lucide/svelte/icons/brain';
import CalendarClock from '@lucide/svelte/icons/calendar-clock';
import Eye from '@lucide/svelte/icons/eye';
import FileText from '@lucide/svelte/icons/file-text';
import MessageSquare from '@lucide/svelte/icons/message-square';
import Settings from '@lucide/svelte/icons/settings';
import Sparkles from '@lucide/svelte/icons/sparkles';
import Stethoscope from '@lucide/svelte/icons/stethoscope';
import type { Component } from 'svelte';
import { screenIds, screenLabels, type ScreenId } from '../../src-main/contract/screens.ts';
import ChatScreen from '../chat/Chat.svelte';

/** The window opens on Chat. Every other screen's code waits until it is wanted. */
export const screenParts: Record<
  ScreenId,
  { icon: LucideIcon; load: () => Promise<{ default: Component }> }
> = {
  chat: { icon: MessageSquare, load: () => Promise.resolve({ default: ChatScreen }) },
  files: { icon: FileText, load: () => import('../files/Files.svelte') },
  memory: { icon: Brain, load: () => import('../memory/Memory.svelte') },
  schedules: { icon: CalendarClock, load: () => import('../schedules/Schedules.svelte') },
  skills: { icon: Sparkles, load: () => import('../skills/Skills.svelte') },
  context: { icon: Eye, load: () => import('../context/Context.svelte') },
  activity: { icon: Activity, load: () => import('../activity/Activity.svelte') },
  backup: { icon: Archive, load: () => import('../backup/Backup.svelte') },
  doctor: { icon: Stethoscope, load: () => import('../doctor/Doctor.svelte') },
  settings: { icon: Settings, load: () => import('../settings/Settings.svelte') },
};

export const screens = screenIds.map((id) => ({ id, label: screenLabels[id], ...screenParts[id] }));

export const keysFor = (key: string) => (navigator.userAgent.includes('Mac') ? `⌘${key}` : `Ctrl+${key}`);
