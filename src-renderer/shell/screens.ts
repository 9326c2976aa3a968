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
import ActivityScreen from '../activity/Activity.svelte';
import BackupScreen from '../backup/Backup.svelte';
import ChatScreen from '../chat/Chat.svelte';
import ContextScreen from '../context/Context.svelte';
import DoctorScreen from '../doctor/Doctor.svelte';
import FilesScreen from '../files/Files.svelte';
import MemoryScreen from '../memory/Memory.svelte';
import SchedulesScreen from '../schedules/Schedules.svelte';
import SettingsScreen from '../settings/Settings.svelte';
import SkillsScreen from '../skills/Skills.svelte';

const parts: Record<ScreenId, { icon: LucideIcon; view: Component }> = {
  chat: { icon: MessageSquare, view: ChatScreen },
  files: { icon: FileText, view: FilesScreen },
  memory: { icon: Brain, view: MemoryScreen },
  schedules: { icon: CalendarClock, view: SchedulesScreen },
  skills: { icon: Sparkles, view: SkillsScreen },
  context: { icon: Eye, view: ContextScreen },
  activity: { icon: Activity, view: ActivityScreen },
  backup: { icon: Archive, view: BackupScreen },
  doctor: { icon: Stethoscope, view: DoctorScreen },
  settings: { icon: Settings, view: SettingsScreen },
};

export const screens = screenIds.map((id) => ({ id, label: screenLabels[id], ...parts[id] }));
