import type { Destination, ScreenId } from '../../src-main/contract/screens.ts';
import { inApp } from '../lib/api.ts';
import { agent } from './agent.svelte.ts';

export interface FilePlace {
  path: string;
  line?: number;
}

class Navigation {
  screen = $state<ScreenId>('chat');
  isPaletteOpen = $state(false);
  /** A place that another screen asked for; Files takes it and clears it. */
  wantedFile = $state.raw<FilePlace>();
  /** The same, for Chat. */
  wantedConversation = $state.raw<{ sessionKey: string; turnId?: string }>();

  go(screen: ScreenId): void {
    this.screen = screen;
  }

  openFile(place: FilePlace): void {
    this.wantedFile = place;
    this.screen = 'files';
  }

  openConversation(sessionKey: string, turnId?: string): void {
    this.wantedConversation = { sessionKey, turnId };
    this.screen = 'chat';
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
