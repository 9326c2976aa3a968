// Where each product keeps its state, and how its folder is told from another's. It reads no more than a config.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { products, type FoundSource, type Product } from '../contract/migrate.ts';
import { pathFromVariable, realPath } from '../platform/paths.ts';
import { decodeText } from '../platform/text.ts';

interface Place {
  variable: string;
  folders: RegExp;
  /** The first of these that exists is the one that the product uses when it is given no profile. */
  usual: string[];
  /** The first that exists is the config. */
  configs: string[];
  /** What only this product has. */
  signs: string[];
}

const earlierConfigs = ['clawdbot.json', 'moltbot.json', 'moldbot.json'];

export const places: Record<Product, Place> = {
  openclaw: {
    variable: 'OPENCLAW_STATE_DIR',
    folders: /^\.openclaw(-[\w-]+)?$/,
    usual: ['.openclaw'],
    configs: ['openclaw.json', ...earlierConfigs],
    signs: ['openclaw.json', 'state/openclaw.sqlite'],
  },
  argent: {
    variable: 'ARGENT_STATE_DIR',
    folders: /^\.(argent(os)?(-[\w-]+)?|clawdbot|mol[td]bot)$/,
    usual: ['.argentos', '.clawdbot', '.moltbot', '.moldbot', '.argent'],
    configs: ['argent.json', ...earlierConfigs],
    signs: ['argent.json', 'workspace/.argent-alignment-integrity.json', 'memory.db', ...earlierConfigs],
  },
  weaver: {
    variable: 'WEAVER_HOME',
    folders: /^\.weaver$/,
    usual: ['.weaver'],
    configs: ['config.json'],
    signs: ['workspace/NEST.md', 'workspace/AGENT.md', 'workspace/sessions', 'workspace/state/state.json'],
  },
  flowly: {
    variable: 'FLOWLY_HOME',
    folders: /^\.flowly$/,
    usual: ['.flowly'],
    configs: ['config.json'],
    signs: ['memory_governance.sqlite3', 'knowledge_graph.sqlite3', 'sessions', 'workspace/.flowly_state'],
  },
};

/** Those that say by their name alone that a state folder is there. */
export const configNames = ['openclaw.json', 'argent.json', ...earlierConfigs];
export const isStateFolderName = (name: string) => products.some((each) => places[each].folders.test(name));

export const holdsState = (product: Product, root: string) =>
  [...places[product].configs, ...places[product].signs, 'workspace'].some((name) =>
    existsSync(join(root, name)),
  );

function orNothing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function productAt(root: string): Product | undefined {
  const has = (name: string) => existsSync(join(root, name));
  const bySign = products.filter((each) => places[each].signs.some(has));
  const byName = products.find((each) => places[each].folders.test(basename(root)) && holdsState(each, root));
  if (has('openclaw.json')) return 'openclaw';
  if (has('argent.json')) return 'argent';
  if (byName ?? bySign[0]) return byName ?? bySign[0];
  // These two give their configs one name, and mostly differ in how they spell keys.
  const config = orNothing(() => decodeText(readFileSync(join(root, 'config.json')))) ?? '';
  if (!/"(agents|providers|channels)"/.test(config)) return undefined;
  if (/\.flowly|"(active|persona|apiKey|allowFrom|dm_?[pP]olicy)"/.test(config)) return 'flowly';
  return /\.weaver|"(provider|api_key|allow_from|restrict_to_workspace)"/.test(config) ? 'weaver' : undefined;
}

/** The folder that the product itself would start in. */
export function usualSource(product: Product): string | undefined {
  const { variable, usual } = places[product];
  const roots = [pathFromVariable(variable) ?? [], usual.map((name) => join(homedir(), name))].flat();
  return roots.filter((root) => holdsState(product, root)).map(realPath)[0];
}

/** Given a folder, it looks only there. */
export function findSources(home?: string): FoundSource[] {
  const namesIn = (folder: string) => (orNothing(() => readdirSync(folder)) ?? []).sort();
  const found = new Map<string, Product>();
  for (const product of products) {
    const { variable, folders } = places[product];
    const inHome = namesIn(home ?? homedir()).filter((name) => folders.test(name));
    const roots = [
      (!home && pathFromVariable(variable)) || [],
      inHome.map((name) => join(home ?? homedir(), name)),
    ].flat();
    const profiles = (product === 'flowly' ? roots : []).flatMap((root) =>
      namesIn(join(root, 'profiles')).map((name) => join(root, 'profiles', name)),
    );
    // ArgentOS's documented `~/.argent` holds only a workspace, which its state folder leads to.
    const isLesser = (root: string) => basename(root) === '.argent' && inHome.length > 1;
    for (const root of [...roots, ...profiles])
      if (holdsState(product, root) && !isLesser(root) && !found.has(realPath(root)))
        found.set(realPath(root), product);
  }
  return [...found].map(([source, product]) => ({ product, source }));
}
