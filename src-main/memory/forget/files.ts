// Finding what is to be forgotten in the workspace's files, and taking it out of them.
import { readFileSync, rmSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { audiences, MAX_FILE_BYTES } from '../../contract/common.ts';
import { ApusError } from '../../contract/error.ts';
import type { Mention } from '../../contract/facts.ts';
import { statIfPresent } from '../../platform/files.ts';
import { pace, pacedFlatMap } from '../../platform/pace.ts';
import { realPath } from '../../platform/paths.ts';
import { decodeText, encodeLike, withoutNuls } from '../../platform/text.ts';
import { allOrNothing } from '../../workspace/all-or-nothing.ts';
import { erasingInBaseline } from '../../workspace/baselines.ts';
import { isDailyLog, isFactsFile, isMemory } from '../../workspace/file-map.ts';
import { locateIfAllowed } from '../../workspace/locate-if-allowed.ts';
import { locate } from '../../workspace/locate.ts';
import { runningCommands } from '../../workspace/running-commands.ts';
import { inSlices } from '../../workspace/slices.ts';
import { readText, updateText } from '../../workspace/text-files.ts';
import { survey, walk } from '../../workspace/walk.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { readFacts } from '../facts/store.ts';
import { readFile } from '../search/files.ts';
import { erased, findIn, mayTouch, states, subjectOf, type Erasure, type Subject } from './subject.ts';

const MAX_LOOSE_MENTIONS = 20;

/** `what` is a fact's id, or words; then the facts that have those words are the subject too. */
export async function subjectNamed(workspace: Workspace, what: string): Promise<Subject> {
  const { facts } = await readFacts(workspace);
  const named = facts.find(({ id }) => id === what.toLowerCase());
  const subject = subjectOf([named?.text ?? what]);
  if (subject.wordings.length === 0) {
    throw new ApusError(
      'invalid_input',
      `"${named?.text ?? what}" has no word to look for. Give more of it, or edit the file.`,
    );
  }
  const alike = await pacedFlatMap(facts, ({ text }) => (states(subject, text) ? text : []));
  return named ? subjectOf([named.text], alike) : subjectOf([what, ...alike]);
}

export const textIn = (bytes: Buffer) => withoutNuls(decodeText(bytes)) ?? '';

async function* textFiles(workspace: Workspace) {
  const { paths, links } = await inSlices(survey(workspace));
  const isLink = new Set(links);
  // The walk follows no link, and the whole folder can be one.
  const linked = paths.find((path) => /^memory$/i.test(path) && locateIfAllowed(workspace, path));
  const seen = new Set<string>();
  for (const path of [...paths, ...(linked ? await walk(workspace, linked) : [])].sort()) {
    const isText = /\.(md|markdown|txt|json)$/i.test(path);
    // Most files are logs, and finding each by its name would take longer than reading it.
    const isPlainLog = isDailyLog(path) && !linked && !isLink.has(path);
    const location = isPlainLog
      ? { path, real: join(workspace.root, path) }
      : (isText || isMemory(path)) && locateIfAllowed(workspace, path);
    const stats = location ? statIfPresent(location.real) : undefined;
    if (!location || !stats?.isFile() || seen.has(location.real)) continue;
    if (stats.size > MAX_FILE_BYTES && !isMemory(path)) continue;
    seen.add(location.real);
    // Whatever else in memory/ search can read counts too.
    yield { path, read: () => (isText ? textIn(readFileSync(location.real)) : (readFile(location) ?? '')) };
    await pace();
  }
}

/** Taking a line out of a program's file could break it. */
const isNotes = (path: string) =>
  isMemory(path) && !/\.(jsonl?|json5|ya?ml|toml|xml|html?|csv|tsv|ics|vcf|svg|rtf|pdf)$/i.test(path);

/** In the memory files, facts first. */
export async function findMentions(workspace: Workspace, subject: Subject): Promise<Mention[]> {
  const mentions: Mention[] = [];
  for await (const { path, read } of textFiles(workspace)) {
    const text = isNotes(path) ? read() : '';
    if (!mayTouch(subject, text)) continue;
    for (const { at, text: shown, states } of findIn(subject, text.split('\n'), isFactsFile(path)))
      mentions.push({ path, line: at + 1, text: shown, states });
  }
  const loose = mentions.filter(({ states }) => !states).slice(-MAX_LOOSE_MENTIONS);
  return [...mentions.filter(({ states }) => states), ...loose].sort(
    (a, b) => Number(isFactsFile(b.path)) - Number(isFactsFile(a.path)),
  );
}

/** The owner's other files, which are theirs to edit, and notes that have it in their name. */
export async function otherFilesStating(workspace: Workspace, subject: Subject): Promise<string[]> {
  const paths: string[] = [];
  for await (const { path, read } of textFiles(workspace)) {
    const text = isNotes(path) ? '' : read();
    const lines = mayTouch(subject, text) ? text.split('\n') : [];
    if ([parse(path).name, ...lines].some((line) => states(subject, line))) paths.push(path);
  }
  return paths;
}

/** All of the mentions go, or none. What was written since they were shown stays. */
export function removeMentions(workspace: Workspace, subject: Subject, going: readonly Mention[]): void {
  if (runningCommands(workspace).length > 0)
    throw new ApusError('conflict', 'Your agent is running a command. Try again when it has ended.');
  const byPath = Map.groupBy(going, ({ path }) => path);
  for (const path of byPath.keys()) readText(workspace, path);
  allOrNothing(workspace, () => {
    for (const [path, mentions] of byPath) {
      const texts = new Set(mentions.map(({ text }) => text));
      const erasure: Erasure = { subject, goes: ({ text }) => texts.has(text) };
      const erase = (text = '') => erased(erasure, text, isFactsFile(path));
      erasingInBaseline(
        workspace,
        locate(workspace, path).ledgerPath,
        (bytes) => encodeLike(bytes, erase(textIn(bytes))),
        () => updateText(workspace, path, { author: 'you' }, erase),
      );
    }
  });
  // Tools that may not write the workspace work in a copy, which takes these files anew at its next use.
  const copies = audiences.map((audience) =>
    join(realPath(workspace.paths.root), 'sandboxes', workspace.agent.id, audience),
  );
  for (const file of copies.flatMap((copy) => [...byPath.keys()].map((path) => join(copy, path))))
    if (realPath(dirname(file)) === dirname(file)) rmSync(file, { force: true });
}
