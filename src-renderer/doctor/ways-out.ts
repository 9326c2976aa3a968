// A finding is worded for the terminal too. In the window, a button leads to the screen that deals with it.
import type { ScreenId } from '../../src-main/contract/screens.ts';

const screens: [id: RegExp, screen: ScreenId][] = [
  [/^git\.(?!missing$)/, 'backup'],
  [/^workspace\.integrity$/, 'activity'],
  [/^workspace\.blocked$/, 'context'],
  [/^workspace\.paused-job$/, 'schedules'],
  [/^(workspace\.facts-waiting|model\.search-model-missing)$/, 'memory'],
  [/^(model\.(none|no-provider|failed)|keychain\.key-missing)$/, 'settings'],
];

export const screenFor = (id: string) => screens.find(([pattern]) => pattern.test(id))?.[1];
