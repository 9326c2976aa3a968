import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import type { ServiceManager } from './manager.ts';

export function launchd(name: string): ServiceManager {
  const label = `app.${name}.gateway`;
  const file = join(homedir(), 'Library', 'LaunchAgents', `${label}.plist`);
  const domain = `gui/${userInfo().uid}`;
  return {
    file,
    render: async ({ command, variables, log }) =>
      (await import('plist')).build({
        Label: label,
        ProgramArguments: command,
        EnvironmentVariables: variables,
        RunAtLoad: true,
        KeepAlive: { SuccessfulExit: false },
        // For the last backup. The system's own figure is not stated.
        ExitTimeOut: 20,
        // Any other kind has its processor and disk use throttled.
        ProcessType: 'Interactive',
        StandardOutPath: log,
        StandardErrorPath: log,
      }),
    // One that was once disabled cannot be loaded.
    enable: [
      ['launchctl', 'enable', `${domain}/${label}`],
      ['launchctl', 'bootstrap', domain, file],
    ],
    disable: [['launchctl', 'bootout', `${domain}/${label}`]],
    isLoaded: [['launchctl', 'print', `${domain}/${label}`]],
    start: [['launchctl', 'kickstart', `${domain}/${label}`]],
  };
}
