import { capOn } from '../../automation/spend/caps.ts';
import { spendReport } from '../../automation/spend/report.ts';
import type { CapName } from '../../contract/spend.ts';
import { todayOf } from '../../memory/today.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';

function capsOf(host: Host) {
  const workspace = host.workspace(undefined);
  const cap = (name: CapName) => capOn(workspace.database, workspace.config.budget, name, todayOf(workspace));
  return { background: cap('background'), overall: cap('overall') };
}

export const handlers: Handlers<'spend'> = {
  'spend.report': async (input, host) => ({
    ...(await spendReport(host.workspace(input.agentId), input)),
    caps: capsOf(host),
  }),
  'spend.caps': (_, host) => capsOf(host),
  async 'spend.setCap'({ cap, ...amounts }, host) {
    const { editConfig } = await import('../../config/edit.ts');
    const given = Object.entries(amounts).filter(([, amount]) => amount !== undefined);
    await editConfig(
      host.paths,
      given.map(([name, amount]) => [['budget', cap, name], amount]),
    );
    return capsOf(host);
  },
};
