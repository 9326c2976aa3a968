import type { Service } from './service.ts';

export const startFacts: Service = () => () => Promise.resolve();
