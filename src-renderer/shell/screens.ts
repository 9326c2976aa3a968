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
import type { ScreenId } from '../state/navigation.svelte.ts';

/** In sidebar order, which is also the order of the Ctrl/Cmd+digit shortcuts. */
export const screens: { id: ScreenId; label: string; icon: LucideIcon; view: Component }[] = [
  { id: 'chat', label: 'Chat', icon: MessageSquare, view: ChatScreen },
  { id: 'files', label: 'Files', icon: FileText, view: FilesScreen },
  { id: 'context', label: 'Context', icon: Eye, view: ContextScreen },
  { id: 'memory', label: 'Memory', icon: Brain, view: MemoryScreen },
  { id: 'schedules', label: 'Schedules', icon: CalendarClock, view: SchedulesScreen },
  { id: 'skills', label: 'Skills', icon: Sparkles, view: SkillsScreen },
  { id: 'activity', label: 'Activity', icon: Activity, view: ActivityScreen },
  { id: 'backup', label: 'Backup', icon: Archive, view: BackupScreen },
  { id: 'doctor', label: 'Doctor', icon: Stethoscope, view: DoctorScreen },
  { id: 'settings', label: 'Settings', icon: Settings, view: SettingsScreen },
];
