// Which folder an import is from, and whether it has been imported from before.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ApusError } from '../contract/error.ts';
import { productNames, type FoundSource, type ImportRequest, type Product } from '../contract/migrate.ts';
import { lastRun } from '../doctor/plan/run.ts';
import { explained, statIfPresent } from '../platform/files.ts';
import { isInside, realPath, resolveUserPath } from '../platform/paths.ts';
import { findSources, holdsState, places, productAt, usualSource } from './places.ts';
import type { ImportSite } from './plan/planning.ts';
import { itemsOf, listImports } from './records.ts';

/** One whose agents have all been removed is as if it had never been. */
const liveImports = (site: ImportSite) =>
  listImports(site).filter(({ id, finishedAt }) => {
    const ids = [...itemsOf(site, id, 'agent').earlier.values()].map(
      (each) => (JSON.parse(each) as { id: string }).id,
    );
    return !finishedAt || site.agents().some((agent) => ids.includes(agent.id));
  });

export function knownSources(site: ImportSite): FoundSource[] {
  const imported = liveImports(site)
    .filter(({ source }) => existsSync(source))
    .map(({ product, source, finishedAt }) => ({ product, source, importedAt: finishedAt ?? undefined }));
  return [
    ...imported,
    ...findSources().filter(({ source }) => !imported.some((each) => each.source === source)),
  ];
}

/** Such as "the import from Weaver". */
export function undoable(site: ImportSite): string | undefined {
  const last = lastRun(site, 'import')?.titles.at(-1);
  return last && (last.startsWith('the ') ? last : 'what is left of the last import');
}

function given(typed: string, from: Product | undefined): FoundSource {
  const path = realPath(resolveUserPath(typed));
  const stats = explained('read', path, () => statIfPresent(path));
  if (!stats) throw new ApusError('not_found', `There is no folder at ${path}.`);
  // People also point at the config, at the workspace, or at the home folder around it.
  const around = findSources(path).filter(({ product }) => product === (from ?? product));
  const isPart = !stats.isDirectory() || (/[\\/]workspace$/.test(path) && productAt(dirname(path)));
  const source = isPart
    ? dirname(path)
    : around.length === 1 && !productAt(path)
      ? (around[0]?.source ?? path)
      : path;
  const seen = productAt(source);
  const product = from ?? seen;
  const hasOwnConfig =
    product &&
    places[product].configs.some((name) => name !== 'config.json' && existsSync(join(source, name)));
  if (product && holdsState(product, source) && (hasOwnConfig || (seen ?? product) === product))
    return { product, source };
  const wanted = from
    ? `${productNames[from]}'s folder`
    : 'the folder of OpenClaw, ArgentOS, Weaver or Flowly';
  const next = seen
    ? `It is ${productNames[seen]}'s: use --from ${seen}.`
    : `Choose the one that holds its config and its workspace${from ? '' : ', or name the product with --from'}.`;
  throw new ApusError('invalid_input', `${path} does not look like ${wanted}. ${next}`);
}

function found(site: ImportSite, { from, refresh }: ImportRequest): FoundSource {
  const known = knownSources(site).filter(({ product }) => product === (from ?? product));
  // Profiles and older folders give way to the product's usual one. The report names them.
  const all = known.filter(
    ({ product, source, importedAt }) =>
      (refresh && importedAt) || source === (usualSource(product) ?? source),
  );
  const fitting = all.filter(({ importedAt }) => !!importedAt === !!refresh);
  const [only, ...more] = fitting.length > 0 ? fitting : all;
  if (only && more.length === 0) return only;
  if (only) {
    const choices = [only, ...more]
      .map(({ product, source }) => `${productNames[product]} in ${source}`)
      .join('; ');
    throw new ApusError(
      'invalid_input',
      `There are several to import from: ${choices}. Choose one with --from or --source.`,
    );
  }
  const what = from ? productNames[from] : 'OpenClaw, ArgentOS, Weaver or Flowly';
  throw new ApusError('not_found', `No folder of ${what} was found. Say where it is with --source.`);
}

export function chooseSource(site: ImportSite, request: ImportRequest) {
  const { product, source } = request.source ? given(request.source, request.from) : found(site, request);
  if (isInside(source, realPath(site.paths.root)))
    throw new ApusError(
      'invalid_input',
      `Apus keeps its own files in ${source}, and an import never changes its source.`,
    );
  const ofProduct = liveImports(site).filter((each) => each.product === product);
  const same = ofProduct.find((each) => each.source === source);
  if (same || !request.refresh) return { product, source, earlier: same };
  // A refresh from another place is from a folder that has moved, or from a newer copy of it.
  const gone = ofProduct.filter((each) => !existsSync(each.source));
  const [earlier, ...more] = gone.length > 0 ? gone : ofProduct;
  if (more.length === 0) return { product, source, earlier };
  const folders = ofProduct.map((each) => each.source).join(', ');
  throw new ApusError(
    'invalid_input',
    `${source} has not been imported from. Refresh from one of these: ${folders}.`,
  );
}
