// The app's care of its gateway, without Electron. It prints each state.
import { superviseGateway } from '../../src-main/desktop/supervisor.ts';
import { statePaths } from '../../src-main/platform/paths.ts';

await superviseGateway(statePaths(), {
  emit: ({ status }) => status && console.log(`${status.state} ${status.problem ?? ''}`.trim()),
  heldSecrets: () => new Map(),
  mayStart: Promise.resolve(),
}).start();
