import type { Tool } from './tool.ts';

export const factTools: Record<string, Tool> = {};
