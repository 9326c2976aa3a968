import { Option } from '@commander-js/extra-typings';
import { counted } from '../../contract/counts.ts';
import { toFailure } from '../../contract/error.ts';
import { megabytes, sentAway, type MeaningStatus } from '../../contract/meaning.ts';
import { agentCommand, commandNamed, type Cli } from '../cli.ts';
import { remark, report, say } from '../output.ts';

const SWITCH_ON = '"apus memory meaning on"';

function describe({ state, model, sentTo, download, passages }: MeaningStatus): string {
  const read = `${passages.done} of ${counted(passages.total, 'passage')} read`;
  const toFetch =
    sentTo || download.done === download.total ? '' : `, with a download of ${megabytes(download.total)}`;
  const where = sentTo ? sentAway(sentTo) : 'It runs on this computer.';
  return {
    off: `Search by meaning is off. ${SWITCH_ON} switches it on${toFetch}.`,
    missing: `Search by meaning is on, but its model is not downloaded, so keywords answer. Run ${SWITCH_ON}.`,
    downloading: `Downloading ${model}: ${megabytes(download.done)} of ${megabytes(download.total)}.`,
    indexing: `Search by meaning is getting ready: ${read}.`,
    behind: `Search by meaning is on, with ${model}: ${read} so far. ${where}`,
    ready: `Search by meaning is on, with ${model}: ${read}. ${where}`,
  }[state];
}

const index = async (cli: Cli, agentId?: string) =>
  (await import('../meaning-progress.ts')).indexWithProgress(cli, agentId);

/** The second half of `apus memory index`. Unless `--meaning` insists, a failure leaves the command a success. */
export async function indexMeaning(
  cli: Cli,
  { agent: agentId, json, meaning }: { agent?: string; json?: boolean; meaning?: boolean },
): Promise<object> {
  if (meaning === false) return { state: 'skipped' };
  try {
    const isWanted = meaning ?? cli.host.config().memory.meaning.enabled ?? true;
    const status = await (isWanted ? index(cli, agentId) : cli.call('meaning.status', { agentId }));
    if (!json) say(describe(status));
    return status;
  } catch (error) {
    if (meaning) throw error;
    const problem = toFailure(error).message;
    remark(`${problem} Keyword search works without it.`);
    return { ...(await cli.call('meaning.status', { agentId })), problem };
  }
}

export function addMeaningCommands(cli: Cli): void {
  const { call } = cli;
  const meaning = commandNamed(cli, 'memory')
    .command('meaning')
    .description('search by meaning, beside keywords');

  agentCommand(meaning, 'status', 'show whether it is on, and how much it has read').action(async (options) =>
    report(options, await call('meaning.status', { agentId: options.agent }), describe),
  );

  agentCommand(meaning, 'on', 'switch it on, download the model if need be, and read all of memory')
    .option('--model <provider/model>', 'use a provider’s embedding model, which is then sent your notes')
    .addOption(new Option('--local', 'go back to the model on this computer').conflicts('model'))
    .action(async (options) => {
      const model = options.local ? null : options.model;
      if (model !== undefined) await call('meaning.set', { enabled: true, model });
      report(options, await index(cli, options.agent), describe);
    });

  agentCommand(meaning, 'off', 'search by keywords alone')
    .option('--remove', 'also delete the model and what it has read')
    .action(async (options) => {
      await (options.remove ? call('meaning.remove', {}) : call('meaning.set', { enabled: false }));
      report(options, await call('meaning.status', { agentId: options.agent }), describe);
    });
}
