import { join } from 'node:path';
import { configHome } from '../../platform/paths.ts';
import type { ServiceManager } from './manager.ts';

// systemd reads JSON's escapes, and takes % for the start of a specifier.
const quoted = (text: string) => JSON.stringify(text).replaceAll('%', '%%');

export function systemd(name: string): ServiceManager {
  const unit = `${name}.service`;
  const systemctl = (...words: string[]) => ['systemctl', '--user', ...words];
  return {
    file: join(configHome(), 'systemd', 'user', unit),
    // A limit on starts would count the owner's own, and give up for good on a port that is taken for a moment.
    // The colon turns off the expansion of $NAME. KillMode lets the last backup's git finish, and OOMPolicy
    // keeps a command that runs out of memory from taking the gateway with it.
    render: ({ command, variables }) => `[Unit]
Description=Apus gateway
StartLimitIntervalSec=0

[Service]
Type=exec
ExecStart=:${command.map(quoted).join(' ')}
${Object.entries(variables)
  .map(([variable, value]) => `Environment=${quoted(`${variable}=${value}`)}`)
  .join('\n')}
Restart=on-failure
RestartSec=10
KillMode=mixed
OOMPolicy=continue

[Install]
WantedBy=default.target
`,
    enable: [systemctl('daemon-reload'), systemctl('enable', unit)],
    disable: [systemctl('disable', '--now', unit)],
    start: [systemctl('start', unit)],
    advice: 'To keep it running while you are logged out, run "loginctl enable-linger".',
  };
}
