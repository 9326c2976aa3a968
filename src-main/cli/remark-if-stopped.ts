import type { Cli } from './cli.ts';
import { remark } from './output.ts';

export async function remarkIfStopped({ host }: Cli): Promise<void> {
  if ((await host.gateway.status()).state !== 'running')
    remark('Nothing runs by itself while the gateway is stopped. Open the app, or run "apus gateway start".');
}
