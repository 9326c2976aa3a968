import { examine } from '../../doctor/doctor.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';

const fixes = () => import('../../doctor/fixes.ts');

export const handlers: Handlers<'doctor'> = {
  'doctor.run': (wishes, host) => examine(host, wishes),
  async 'doctor.fix'(choice, host) {
    const result = await (await fixes()).applyFixes(host, choice);
    if (!choice.dryRun) announce(host, result.fixes);
    return result;
  },
  async 'doctor.undo'(_, host) {
    const result = await (await fixes()).undoFixes(host);
    announce(host, result.undone);
    return result;
  },
};

function announce(host: Host, done: unknown[]): void {
  if (done.length > 0) host.emit({ type: 'config.changed' });
}
