import { sandboxState } from '../agent/sandbox/sandbox.ts';
import { remark, type Check } from './check.ts';

export const checkSandbox: Check = async () => {
  const { works, message } = await sandboxState();
  // Without one, commands ask first: less convenient, but no fault.
  return { findings: works ? [] : [remark('gateway.no-sandbox', 'no sandbox', message)] };
};
