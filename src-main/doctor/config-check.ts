import { lineAt, outlineOf, type Value } from '../config/outline.ts';
import { problemsOf } from '../config/parse.ts';
import { strictSlips } from '../config/safety.ts';
import { withKeyRenamed, type Key } from '../config/syntax.ts';
import { unknownKeys } from '../config/unknown-keys.ts';
import { problemsWithLines } from '../config/whole-text.ts';
import type { Finding } from '../contract/doctor.ts';
import { dig } from '../platform/plain-data.ts';
import { finding, withFixOnRequest, type Check, type Diagnosis } from './check.ts';
import { configFile } from './config-file.ts';
import { renameSetting } from './plan/config-steps.ts';

type File = ReturnType<typeof configFile>;

function unknownFindings({ text, parsed, written, at }: File): Diagnosis[] {
  const heeded = 'config' in parsed ? strictSlips(parsed.config, written).map(({ slip }) => slip.join()) : [];
  return unknownKeys(written).map(({ key, meant, message }) => {
    const effect = heeded.includes(key.join())
      ? 'Until it is mended, it counts only where it makes Apus safer.'
      : 'It has no effect.';
    const found = finding('config.unknown-key', meant ? 'warning' : 'info', `${message} ${effect}`, at(key));
    const name = meant?.at(-1) ?? '';
    const canRename =
      meant?.join() === [...key.slice(0, -1), name].join() &&
      dig(written, meant) === undefined &&
      problemsOf(withKeyRenamed(text, key, name)).length <= problemsOf(text).length;
    return canRename
      ? withFixOnRequest(found, `Rename ${key.join('.')} to ${name}`, [renameSetting(key, name)])
      : found;
  });
}

function twinFindings(file: File, value: Value | undefined, parent: Key = []): Finding[] {
  const members = value?.members ?? [];
  const lasts = new Map(members.map((member) => [member.name, member]));
  return members.flatMap((member) => {
    const key = [...parent, member.name];
    if (lasts.get(member.name) === member) return twinFindings(file, member.value, key);
    const message = `${key.join('.')} is written again on line ${file.at(key).line}, so all of this one is ignored. Join the two.`;
    return finding('config.duplicate-key', 'warning', message, {
      path: file.path,
      line: lineAt(file.text, member.label.start),
    });
  });
}

export const checkConfig: Check = (patient) => {
  const file = configFile(patient);
  const { path, text, parsed, written } = file;
  const problems = problemsWithLines(text).map(({ message, key, line }) =>
    finding(
      key ? 'config.invalid' : 'config.syntax',
      'error',
      `There is a mistake in the settings file: ${message}.`,
      { path, line },
    ),
  );
  const usable = file.exists ? path : 'Nothing has been changed from the defaults';
  const findings =
    written === undefined
      ? problems
      : [...problems, ...unknownFindings(file), ...twinFindings(file, outlineOf(text))];
  if ('config' in parsed && !patient.agents().some(({ isDefault }) => isDefault)) {
    const known = patient
      .agents()
      .map(({ id }) => id)
      .join(', ');
    findings.push(
      finding(
        'config.invalid',
        'error',
        `agents.default names no agent. The agents are: ${known}.`,
        file.at(['agents', 'default']),
      ),
    );
  }
  return { summary: problems.length > 0 ? `${path} cannot be used` : usable, findings };
};
