import { existsSync } from 'node:fs';
import { backUp } from '../../backup/commit.ts';
import { startFreshHistory } from '../../backup/leaks/fresh-history.ts';
import { purgeSecrets } from '../../backup/leaks/purge.ts';
import { redactInFiles } from '../../backup/leaks/redact.ts';
import { markFalseAlarms, reportLeaks } from '../../backup/leaks/report.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Handlers } from '../handler.ts';
import type { Host } from '../host.ts';
import { dropOldPages, STILL_IN_LOG } from '../old-pages.ts';
import { present } from '../set-up.ts';

async function backUpFreedFiles(host: Host, workspace: Workspace): Promise<void> {
  await backUp(workspace);
  host.emit({ type: 'backup.changed', agentId: workspace.agent.id });
}

export const handlers: Handlers<'leaks'> = {
  'leaks.list': ({ agentId }, host) => reportLeaks(present(host.workspace(agentId))),
  async 'leaks.redact'({ agentId, ...choice }, host) {
    const workspace = present(host.workspace(agentId));
    const { secrets, paths, warnings } = await redactInFiles(workspace, choice);
    const talked = host.agents().filter(({ id }) => existsSync(host.paths.agentDatabase(id)));
    const databases = [workspace.database, ...talked.map(({ id }) => host.agentDatabase(id))];
    for (const database of databases) await purgeSecrets(database, secrets);
    if (!(await dropOldPages(host, databases))) warnings.push(STILL_IN_LOG);
    host.emit({ type: 'files.changed', agentId: workspace.agent.id, paths });
    await backUpFreedFiles(host, workspace);
    return { secrets: secrets.length, paths, warnings: [...new Set(warnings)] };
  },
  async 'leaks.allow'({ agentId, ...choice }, host) {
    const workspace = present(host.workspace(agentId));
    const secrets = await markFalseAlarms(workspace, choice);
    await backUpFreedFiles(host, workspace);
    return { secrets };
  },
  async 'leaks.freshHistory'({ agentId }, host) {
    const workspace = present(host.workspace(agentId));
    const result = await startFreshHistory(workspace);
    host.emit({ type: 'backup.changed', agentId: workspace.agent.id });
    return result;
  },
};
