export type ScreenId =
  | 'chat'
  | 'files'
  | 'context'
  | 'memory'
  | 'schedules'
  | 'skills'
  | 'activity'
  | 'backup'
  | 'doctor'
  | 'settings';

export interface FilePlace {
  path: string;
  line?: number;
}

class Navigation {
  screen = $state<ScreenId>('chat');
  /** A place that another screen asked for; Files takes it and clears it. */
  wantedFile = $state.raw<FilePlace>();

  go(screen: ScreenId): void {
    this.screen = screen;
  }

  openFile(place: FilePlace): void {
    this.wantedFile = place;
    this.screen = 'files';
  }
}

export const navigation = new Navigation();
