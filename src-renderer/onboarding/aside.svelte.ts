interface Aside {
  /** A page of the first run that stays up although the agent is ready, or has become another one. */
  page?: 'import' | 'finish';
  /** The meeting is being written. Its events must not bring up the app before the last page. */
  isEnding?: boolean;
}

export const aside = $state<Aside>({});
