import { MAX_FILE_BYTES } from '../../contract/common.ts';
import { ApusError } from '../../contract/error.ts';
import { pacedFlatMap } from '../../platform/pace.ts';
import { purposeOf, RITUAL_FILE, standardFiles } from '../../workspace/file-map.ts';
import { findText } from '../../workspace/find-text.ts';
import { exists, resolveName } from '../../workspace/locate.ts';
import { deletePath, movePath } from '../../workspace/rearrange.ts';
import { notFound, readText, saveText } from '../../workspace/text-files.ts';
import { walk } from '../../workspace/walk.ts';
import type { Handlers } from '../handler.ts';
import { present } from '../set-up.ts';

const pictures = () => import('../../workspace/pictures.ts');

export const handlers: Handlers<'files'> = {
  async 'agents.files.list'({ agentId }, host) {
    const workspace = present(host.workspace(agentId));
    const standard = standardFiles
      .map((file) => ({
        ...file,
        path: resolveName(workspace, file.path).path,
        exists: exists(workspace, file.path),
      }))
      // Of those that are absent, only the ones that a chat would use are offered.
      .filter((file) => file.exists || (file.audiences.includes('main') && file.path !== RITUAL_FILE));
    const listed = new Set(standard.map(({ path }) => path));
    const others = (await walk(workspace)).filter((path) => !listed.has(path)).sort();
    const entries = await pacedFlatMap(others, (path) => ({ path, purpose: purposeOf(path), exists: true }));
    return { files: [...standard, ...entries] };
  },
  'agents.files.get'({ agentId, name }, host) {
    const file = readText(present(host.workspace(agentId)), name);
    if (!file) throw notFound(name);
    if (Buffer.byteLength(file.content) > MAX_FILE_BYTES) {
      throw new ApusError(
        'too_large',
        `${file.path} has more than 2 MiB of text. Open it in another editor.`,
      );
    }
    return { ...file, name: file.path };
  },
  async 'agents.files.set'({ agentId, name, content, baseHash }, host) {
    const file = await saveText(
      present(host.workspace(agentId)),
      { path: name, content, baseHash },
      { author: 'you' },
    );
    return { ...file, name: file.path };
  },
  'agents.files.delete': ({ agentId, name }, host) => deletePath(present(host.workspace(agentId)), name),
  'agents.files.move': ({ agentId, name, to }, host) => movePath(present(host.workspace(agentId)), name, to),
  'agents.files.search': ({ agentId, ...search }, host) => findText(present(host.workspace(agentId)), search),
  'agents.files.picture': async ({ agentId, name }, host) => ({
    url: (await pictures()).pictureUrl(present(host.workspace(agentId)), name),
  }),
  'agents.files.addAvatar': async ({ agentId, base64 }, host) => ({
    name: (await pictures()).addAvatar(present(host.workspace(agentId)), Buffer.from(base64, 'base64')),
  }),
};
