// Getting search by meaning ready, in a terminal.
import * as prompts from '@clack/prompts';
import { toFailure } from '../contract/error.ts';
import { megabytes, sentAway, type MeaningStatus } from '../contract/meaning.ts';
import { askYesNo } from './ask.ts';
import type { Cli } from './cli.ts';
import { harmless, remark } from './output.ts';

const LOOK_EVERY_MS = 200;
const BAR_CHARS = 24;

function progressOf({ state, download, passages }: MeaningStatus) {
  const isDownload = state === 'downloading';
  const { done, total } = isDownload ? download : passages;
  const share = Math.min(1, done / (total || 1));
  const bar = '█'.repeat(Math.floor(share * BAR_CHARS)).padEnd(BAR_CHARS, '░');
  const [doing, amount] = isDownload
    ? ['Downloading the model', `${megabytes(done)} of ${megabytes(total)}`]
    : ['Reading for meaning', `${done} of ${total} passages`];
  return { line: `${doing} ${bar} ${amount}`, step: `${state} ${Math.floor(share * 10)}` };
}

/** A terminal gets one line that is redrawn; a log gets a line for each tenth. */
export async function indexWithProgress({ call }: Cli, agentId?: string): Promise<MeaningStatus> {
  const { stderr } = process;
  const { sentTo } = await call('meaning.status', { agentId });
  if (sentTo) remark(sentAway(sentTo));
  let shown = '';
  function draw(status: MeaningStatus): void {
    const { state, passages } = status;
    if (state !== 'downloading' && (state !== 'indexing' || passages.done === passages.total)) return;
    const { line, step } = progressOf(status);
    if (stderr.isTTY) stderr.write(`\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
    else if (step !== shown) remark(line);
    shown = step;
  }
  // A failure here is also the failure of the work itself, which reports it.
  const look = () => void call('meaning.status', { agentId }).then(draw, () => undefined);
  const timer = setInterval(look, LOOK_EVERY_MS);
  try {
    return await call('meaning.index', { agentId });
  } finally {
    clearInterval(timer);
    if (shown && stderr.isTTY) stderr.write('\r\x1b[K');
  }
}

/** Onboarding's question. It asks only in a terminal, and only until the owner has chosen; it never fails the rest. */
export async function offerMeaning(cli: Cli, agentId?: string): Promise<void> {
  if (!process.stdin.isTTY || cli.host.config().memory.meaning.enabled !== undefined) return;
  const { download, sentTo } = await cli.call('meaning.status', { agentId });
  const cost = sentTo
    ? sentAway(sentTo)
    : `It downloads a ${megabytes(download.total)} model, which runs on this computer.`;
  const message = harmless(`Search memory by meaning too, so that "car" finds "Toyota"? ${cost}`);
  if (!(await askYesNo(message)))
    return prompts.log.info('You can switch it on later with "apus memory index".');
  await indexWithProgress(cli, agentId).then(
    () => prompts.log.success('Search by meaning is on.'),
    (error: unknown) =>
      prompts.log.warn(harmless(`${toFailure(error).message} "apus memory index" tries again.`)),
  );
}
