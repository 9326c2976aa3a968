import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'plist';
import { expect, onTestFinished, test, vi } from 'vitest';
import { launchd } from '../../src-main/gateway/service/launchd.ts';
import { installService } from '../../src-main/gateway/service/service.ts';
import { CLI, emptyHome, scratchFolder } from '../support/home.ts';
import { onLinux } from '../support/platform.ts';

/** A stand-in for the user's service manager, so that no test touches the real one. */
function withSystemctl(script) {
  const folder = scratchFolder();
  const log = join(folder, 'calls');
  writeFileSync(join(folder, 'systemctl'), `#!/bin/sh\necho "$2" >> '${log}'\n${script}\n`, { mode: 0o755 });
  return {
    env: { PATH: `${folder}:${process.env.PATH}` },
    calls: () => readFileSync(log, 'utf8').trim().split('\n'),
  };
}

onLinux('install writes a unit with no key in it, and start then goes through systemd', async () => {
  const apus = emptyHome({ config: { models: { providers: { far: { apiKey: '${FAR_KEY}' } } } } });
  const { env, calls } = withSystemctl(
    `[ "$2" != start ] || setsid '${process.execPath}' '${CLI}' gateway run >/dev/null 2>&1 &`,
  );
  onTestFinished(() => apus.run(['gateway', 'stop']));
  const more = {
    FAR_KEY: 'decoy-0123456789',
    APUS_CWD: '/srv/100% "mine"',
    APUS_ALIGNMENT_INTEGRITY_MODE: 'enforce',
  };
  const result = await apus.run(['gateway', 'install', '--json'], { env: { ...env, ...more } });
  const { file, missingKeys, gateway } = JSON.parse(result.stdout);
  expect([missingKeys, gateway.state, calls()]).toEqual([
    ['FAR_KEY'],
    'running',
    ['daemon-reload', 'enable', 'start'],
  ]);
  const unit = readFileSync(file, 'utf8');
  expect(unit).toContain(`Environment="APUS_STATE_DIR=${apus.state}"`);
  expect(unit).toContain('Environment="APUS_CWD=/srv/100%% \\"mine\\""');
  expect(unit).toContain('Environment="APUS_ALIGNMENT_INTEGRITY_MODE=enforce"');
  expect(unit).not.toContain(more.FAR_KEY);
  expect(unit).toContain('\nStartLimitIntervalSec=0\n');

  await apus.run(['gateway', 'uninstall'], { env });
  expect([existsSync(file), calls().at(-1)]).toEqual([false, 'disable']);
});

onLinux(
  'with no service manager running, the unit is still written, and start works without it',
  async () => {
    const apus = emptyHome();
    const { env } = withSystemctl('echo "Failed to connect to bus" >&2; exit 1');
    onTestFinished(() => apus.run(['gateway', 'stop']));
    expect((await apus.run(['gateway', 'install'], { env })).stdout).toContain(
      'could not be switched on here: Failed to',
    );
    expect((await apus.run(['gateway', 'status', '--check'])).code).toBe(1);
    expect((await apus.run(['gateway', 'start'], { env })).stdout).toContain('running');
    expect((await apus.run(['gateway', 'status', '--check'])).code).toBe(0);
  },
);

onLinux('installing again waits until launchd has unloaded the old service', async () => {
  const { host } = emptyHome();
  const folder = scratchFolder();
  // As launchd does, it still has the service for a while after bootout has returned.
  const script = `#!/bin/sh
cd '${folder}'
case $1 in
  enable) touch enabled ;;
  bootstrap) [ -e enabled ] && mkdir -p loaded && mkdir loaded/a loaded/b ;;
  print) rmdir loaded/a || rmdir loaded/b ;;
esac`;
  writeFileSync(join(folder, 'launchctl'), script, { mode: 0o755 });
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => platform.mockRestore());
  expect((await installService(host.paths)).problem).toBeUndefined();
  expect((await installService(host.paths)).problem).toBeUndefined();
});

test("launchd's file keeps awkward paths whole, and restarts only after a failure", async () => {
  const command = ['/Users/<Zoë> & co/node', 'gateway', 'run'];
  const text = await launchd('apus').render({
    command,
    variables: { APUS_STATE_DIR: '/a "b"' },
    log: '/log',
  });
  expect(parse(text)).toMatchObject({
    ProgramArguments: command,
    EnvironmentVariables: { APUS_STATE_DIR: '/a "b"' },
    KeepAlive: { SuccessfulExit: false },
  });
});
