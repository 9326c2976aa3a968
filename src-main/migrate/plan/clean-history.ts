// Takes the keys out of a history, as `git fast-export` writes it, before any of it is stored here.
import { secretsInName, withoutSecrets, type Detector } from '../../backup/leaks/detector.ts';
import { redactedBytes } from '../../backup/leaks/redact.ts';
import { holdsKeys } from '../read/workspace-files.ts';

interface Command {
  /** In Latin-1, so that every byte is kept. */
  line: string;
  data?: Buffer;
}

function* commandsIn(stream: Buffer): Generator<Command> {
  for (let at = 0; at < stream.length;) {
    const end = stream.indexOf('\n', at) + 1 || stream.length;
    const line = stream.toString('latin1', at, end);
    const size = /^data (\d+)\n$/.exec(line)?.[1];
    at = end + Number(size ?? 0);
    yield { line, data: size === undefined ? undefined : stream.subarray(end, at) };
  }
}

const fileLine = /^M \d+ (\S+) "?(.*?)"?\n$/s;
const withSize = (data: Buffer) => [Buffer.from(`data ${data.length}\n`), data];

export const LAST_COMMIT = 'refs/apus/imported';

/** `stream` is for `git fast-import`, and leaves its last commit at `LAST_COMMIT`. */
export async function cleanHistory(exported: Buffer, detector: Detector) {
  const commands = [...commandsIn(exported)];
  const isKeyFile = (path = '') => holdsKeys(path) || secretsInName(path).length > 0;
  const wanted = new Set(
    commands.flatMap(({ line }) => {
      const [, mark, path] = fileLine.exec(line) ?? [];
      return mark && !isKeyFile(path) ? [mark] : [];
    }),
  );
  const parts: Buffer[] = [];
  let removed = 0;
  for (let at = 0; at < commands.length; at++) {
    const { line, data } = commands[at] as Command;
    const [, mark = '', path] = fileLine.exec(line) ?? [];
    if (line === 'blob\n') {
      const [markLine = '', bytes = Buffer.alloc(0)] = [commands[++at]?.line, commands[++at]?.data];
      const own = markLine.slice('mark '.length, -1);
      const found = wanted.has(own) ? await detector.secretsIn(bytes) : [];
      const clean = found.length > 0 ? redactedBytes(bytes, found) : bytes;
      if (!clean || (found.length > 0 && (await detector.secretsIn(clean)).length > 0)) wanted.delete(own);
      if (clean && wanted.has(own)) parts.push(Buffer.from(line + markLine), ...withSize(clean));
      else if (commands[at + 1]?.line === '\n') at++;
      removed += found.length;
    } else if (data) {
      const found = await detector.secretsIn(data);
      removed += found.length;
      parts.push(...withSize(found.length > 0 ? Buffer.from(withoutSecrets(data.toString(), found)) : data));
    } else if (path !== undefined && (isKeyFile(path) || !wanted.has(mark))) removed++;
    else parts.push(Buffer.from(line.replace(/^(commit|reset) .*/, `$1 ${LAST_COMMIT}`), 'latin1'));
  }
  return { removed, stream: Buffer.concat(parts) };
}
