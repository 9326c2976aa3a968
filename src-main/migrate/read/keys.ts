// Keys as other products write them down.
import { parseEnv } from 'node:util';
import { textSettings } from '../../backup/leaks/known.ts';
import { looksSecret } from '../../config/plain-secrets.ts';
import { referencedSecret } from '../../config/schema.ts';
import type { Key } from '../source.ts';
import { MIB, type SourceFolder } from './folder.ts';
import { fields, list, text } from './loose.ts';

const isVariableName = (name: string) => /^[A-Za-z_]\w{0,127}$/.test(name);

/** From now on each key in `data` is taken out of whatever is imported, whatever its shape. */
export function noteSecrets(folder: SourceFolder, data: unknown, name = ''): void {
  if (Array.isArray(data)) for (const each of list(data)) noteSecrets(folder, each, name.replace(/s$/, ''));
  else if (typeof data !== 'string')
    for (const [inner, each] of Object.entries(fields(data))) noteSecrets(folder, each, inner);
  else if (
    /(key|token|secret|passw(or)?d|authorization|cookie|credentials?|^access|^refresh)$/i.test(name) &&
    !/(session|store|public)_?key$/i.test(name) &&
    !referencedSecret(data)
  )
    folder.secrets.add(data.trim());
}

/** Keeps those of the variables that are keys, and names the others. */
export function takeVariables(folder: SourceFolder, where: string, variables: unknown): void {
  const others: string[] = [];
  for (const [name, value] of textSettings(variables)) {
    if (!value.trim()) continue;
    if (!isVariableName(name) || !looksSecret(name, value)) others.push(name);
    else if ((folder.variables.get(name) ?? value) !== value) others.push(name);
    else folder.variables.set(name, value);
    if (looksSecret(name, value)) folder.secrets.add(value.trim());
  }
  const names = others.filter(isVariableName).join(', ');
  if (names) folder.leaveOut(where, `These variables are not imported: ${names}. Set any that you need.`);
}

export async function readEnvFile(folder: SourceFolder, path: string): Promise<void> {
  const written = await folder.text(path, MIB);
  if (written) takeVariables(folder, folder.shown(folder.path(path)), parseEnv(written));
}

/** A key itself, `${NAME}`, or `{source: "env", id}`. */
export function keyFrom(folder: SourceFolder, written: unknown, where: string): Key | undefined {
  const { source, id } = fields(written);
  const value = text(written)?.trim();
  const variable = source === 'env' || source === 'store' ? text(id) : referencedSecret(value);
  if (variable && isVariableName(variable)) return { variable };
  if (source !== undefined || value?.startsWith('enc:'))
    return folder.leaveOut(where, 'Only the other product can get at this key. Enter it again.');
  if (value) folder.secrets.add(value);
  return value ? { value } : undefined;
}
