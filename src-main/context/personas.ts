// A persona is a layer on SOUL.md: the workspace's `personas/<name>.md`, or else the one that ships with Apus.
import { join } from 'node:path';
import type { Audience } from '../contract/common.ts';
import type { Persona } from '../contract/context.ts';
import { atOnce, type Steps } from '../contract/steps.ts';
import { packagePath } from '../platform/paths.ts';
import { foldName } from '../workspace/file-map.ts';
import { listingOf } from '../workspace/listing.ts';
import { exists, resolveName } from '../workspace/locate.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Source } from './assemble.ts';
import { load, notSentTo } from './load.ts';
import { readBundled } from './read-source.ts';

const audiences: Audience[] = ['main', 'group'];
const bundledFolder = packagePath('resources', 'personas');

const nameOf = (file: string) => file.replace(/\.md$/i, '');
export const personaPath = (name: string) => `personas/${nameOf(name)}.md`;

export function bundledPersona(name: string): string | undefined {
  const entry = listingOf(bundledFolder)?.find(`${nameOf(name)}.md`);
  return entry && join(bundledFolder, entry.name);
}

export function* loadPersona(workspace: Workspace, name: string, audience: Audience): Steps<Source[]> {
  const path = personaPath(name);
  if (exists(workspace, path)) return yield* load(workspace, { path, audiences }, audience);
  const bundled = bundledPersona(name);
  if (!bundled)
    return [{ path, held: { status: 'missing', reason: `There is no persona "${name}", so none is used.` } }];
  if (!audiences.includes(audience))
    return [{ path, held: { status: 'withheld', reason: notSentTo(audience) } }];
  return [{ path, passage: (yield* readBundled(workspace, bundled))?.passage }];
}

export function listPersonas(workspace: Workspace): Persona[] {
  const folders = [
    ['bundled', bundledFolder],
    ['workspace', resolveName(workspace, 'personas').real],
  ] as const;
  const active = foldName(nameOf(workspace.agent.settings.persona ?? ''));
  const personas = new Map<string, Persona>();
  for (const [source, folder] of folders) {
    for (const { name: file } of listingOf(folder)?.entries ?? []) {
      if (!/\.md$/i.test(file)) continue;
      const name = nameOf(file);
      const lines = atOnce(loadPersona(workspace, name, 'main'))[0]?.passage?.lines;
      const summary = lines?.find(({ text, depth }) => !depth && text.trim())?.text.slice(0, 200) ?? '';
      personas.set(foldName(name), { name, summary, source, active: foldName(name) === active });
    }
  }
  return [...personas.values()];
}
