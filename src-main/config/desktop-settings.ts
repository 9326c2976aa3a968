import * as z from 'zod';
import { webAddress } from '../contract/models.ts';

export const desktopSettings = z
  .object({
    openAtLogin: z.boolean().default(false).describe('Start Apus, in the tray alone, when you log in.'),
    notifications: z.boolean().default(true).describe('Show the system’s notifications.'),
    releaseFeed: webAddress
      .optional()
      .describe('An address that describes the latest release as GitHub’s API does. It is asked once a day.'),
  })
  .prefault({});
