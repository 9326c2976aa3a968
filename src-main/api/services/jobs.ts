import type { Service } from './service.ts';

export const startJobs: Service = () => () => Promise.resolve();
