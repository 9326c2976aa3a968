// Skills from outside an agent's folder go into it, since a workspace is the whole agent.
import { posix } from 'node:path';
import { realPath } from '../../platform/paths.ts';
import { decodeText } from '../../platform/text.ts';
import { parseSkill } from '../../skills/front-matter.ts';
import { foldName } from '../../workspace/file-map.ts';
import type { SourceFile } from '../source.ts';
import type { SourceFolder } from './folder.ts';
import { readTree } from './workspace-files.ts';

export function skillsIn(files: SourceFile[]) {
  return files
    .filter(({ path }) => /^(\.agents\/)?skills\/.+\/SKILL\.md$/i.test(path))
    .map(({ path, bytes }) => {
      const place = posix.dirname(path);
      return { place: `${place}/`, ...parseSkill(decodeText(bytes), posix.basename(place)) };
    });
}

/** `roots` are in the order in which they win a clash, after the workspace's own. */
export async function addSkills(folder: SourceFolder, files: SourceFile[], roots: string[]): Promise<void> {
  for (const root of roots) {
    if (!folder.stat(root)?.isDirectory() || !folder.staysInside(root)) continue;
    folder.seen.add(folder.path(root));
    const found = (await readTree(folder, realPath(folder.path(root)))).map((file) => ({
      ...file,
      path: `skills/${file.path}`,
      from: folder.shown(folder.path(root, file.path)),
    }));
    const present = skillsIn(files).flatMap(({ name, place }) => [foldName(name), foldName(place)]);
    const losers = skillsIn(found).filter(({ name, place }) =>
      [name, place].some((each) => present.includes(foldName(each))),
    );
    for (const { place, name } of losers)
      folder.skip(folder.path(root, place.slice('skills/'.length)), `The agent has its own skill "${name}".`);
    const paths = new Set(files.map(({ path }) => foldName(path)));
    for (const file of found)
      if (!paths.has(foldName(file.path)) && !losers.some(({ place }) => file.path.startsWith(place)))
        files.push(file);
  }
}
