import type { Destination, ScreenId } from '../../src-main/contract/screens.ts';
import { inApp } from '../lib/api.ts';
import { agent } from './agent.svelte.ts';

export interface FilePlace {
  path: string;
  line?: number;
}

class Navigation {
  screen = $state<ScreenId>('chat');
  /** A screen opened from the first meeting, which has no sidebar to come back by. */
  detour = $state<ScreenId>();
  isPaletteOpen = $state(false);
  /** A place that another screen asked for; Files takes it and clears it. */
  wantedFile = $state.raw<FilePlace>();
  /** The same, for Chat. */
  wantedConversation = $state.raw<{ sessionKey: string; turnId?: string }>();

  go(screen: ScreenId): void {
    if (agent.status?.stage !== 'ritual') this.screen = screen;
    else this.detour = screen === 'chat' ? undefined : screen;
  }

  openFile(place: FilePlace): void {
    this.wantedFile = place;
    this.go('files');
  }

  openConversation(sessionKey: string, turnId?: string): void {
    this.wantedConversation = { sessionKey, turnId };
    this.go('chat');
  }

  async reach({ screen, agentId, sessionKey }: Destination): Promise<void> {
    if (agentId) await agent.show(agentId);
    if (screen === 'palette') this.isPaletteOpen = true;
    else if (sessionKey) this.openConversation(sessionKey);
    else this.go(screen);
  }
}

export const navigation = new Navigation();

if (inApp) {
  window.apus.onGo((destination) => void navigation.reach(destination));
  const first = new URLSearchParams(location.search).get('go');
  if (first) void navigation.reach(JSON.parse(first) as Destination);
}
