// The system's keychain, through keytar, which is loaded on first use.
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import type * as Keytar from 'keytar';
import { ApusError } from '../contract/error.ts';

type Method = 'getPassword' | 'setPassword' | 'deletePassword' | 'findCredentials';

const load = createRequire(import.meta.url);
// The request and the answer go through pipes, since anyone can read a process's arguments.
const ASK_ONCE = `
  const [keytar, method, args] = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
  require(keytar)[method](...args).then((answer) => console.log(JSON.stringify([answer])));`;

let hasAnswered = false;

async function askAfresh(method: Method, args: string[]): Promise<unknown> {
  const { execFile } = process.getBuiltinModule('node:child_process');
  const asking = promisify(execFile)(process.execPath, ['-e', ASK_ONCE], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  asking.child.stdin
    ?.on('error', () => undefined)
    .end(JSON.stringify([load.resolve('keytar'), method, args]));
  return (JSON.parse((await asking).stdout) as unknown[])[0];
}

async function ask(method: Method, args: string[]): Promise<unknown> {
  try {
    const keytar = load('keytar') as Record<Method, (...given: string[]) => Promise<unknown>>;
    const answer = await keytar[method](...args);
    hasAnswered = true;
    return answer;
  } catch (error) {
    // libsecret keeps to the daemon that first answered it. After that has restarted, only a new process gets through.
    if (process.platform === 'linux' && hasAnswered) return askAfresh(method, args);
    throw error;
  }
}

export function askKeychain<Name extends Method>(method: Name, ...args: Parameters<(typeof Keytar)[Name]>) {
  return ask(method, args).catch(() => {
    const advice = process.platform === 'linux' ? ' Start or unlock GNOME Keyring or KWallet.' : '';
    throw new ApusError('keychain_unavailable', `This computer's keychain is missing or locked.${advice}`);
  }) as ReturnType<(typeof Keytar)[Name]>;
}
