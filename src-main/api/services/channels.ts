import type { Service } from './service.ts';

export const startChannels: Service = () => () => Promise.resolve();
