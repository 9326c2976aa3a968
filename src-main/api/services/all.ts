// All that a gateway does unasked.
import { startBackground } from './background.ts';
import { startChannels } from './channels.ts';
import { followConfig } from './config.ts';
import { startFacts } from './facts.ts';
import { startJobs } from './jobs.ts';
import { startLosses } from './losses.ts';
import { startMeaning } from './meaning.ts';
import type { Service } from './service.ts';
import { followTimeZone } from './time-zone.ts';

export const startServices: Service = (host) => {
  const stops = [
    followConfig,
    followTimeZone,
    startChannels,
    startJobs,
    startBackground,
    startFacts,
    startMeaning,
    startLosses,
  ].map((start) => start(host));
  return async () => void (await Promise.all(stops.map((stop) => stop())));
};
