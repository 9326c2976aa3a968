import type { Tool } from '../../agent/tools/tool.ts';
import type { Host } from '../host.ts';

export const messageTool = (host: Host, sessionKey: string): Record<string, Tool> => (
  void [host, sessionKey],
  {}
);
