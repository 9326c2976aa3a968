import { Argument, InvalidArgumentError } from '@commander-js/extra-typings';
import {
  describeEmpty,
  describeResult,
  describeTiming,
  stateNames,
} from '../../contract/background-words.ts';
import type { ActiveHours, RunStatus } from '../../contract/background.ts';
import { backgroundRuns } from '../../contract/context.ts';
import { ApusError } from '../../contract/error.ts';
import { agentCommand, agentOption, jsonOption, type Cli } from '../cli.ts';
import { report, shortTime } from '../output.ts';
import { remarkIfStopped } from '../remark-if-stopped.ts';

const runArgument = () =>
  new Argument('[run]', 'which of them').choices(backgroundRuns).default('heartbeat' as const);

function hours(text: string): { activeHours: ActiveHours | null } {
  if (text === 'all') return { activeHours: null };
  const [, start, end] = /^\s*(\d\d?:\d\d)\s*[-–]\s*(\d\d?:\d\d)\s*$/.exec(text) ?? [];
  if (!start || !end) throw new InvalidArgumentError('Write it as 08:00-22:00, or "all".');
  return { activeHours: { start, end } };
}

function describe(status: RunStatus): string {
  const { run, state, problem, file, last, forecast } = status;
  const details = {
    off: `Turn it on with "apus background on ${run}".`,
    empty: describeEmpty(file.path),
    no_model: 'Connect one with "apus onboard".',
    paused: `${problem} Then run "apus background resume ${run}".`,
    on: `It follows ${file.path}. ${forecast.words}`,
  };
  return [
    `${run}: ${stateNames[state]}. ${state === 'off' ? '' : `${describeTiming(status)}.`}`.trim(),
    `  ${details[state]}`,
    ...(last ? [`  Last, ${shortTime(last.at)}. ${describeResult(last)}`] : []),
  ].join('\n');
}

export function addBackgroundCommands(cli: Cli): void {
  const { program, call } = cli;
  const background = program.command('background').description('the heartbeat, reflection and boot runs');
  background
    .command('status')
    .description('show each one, with its last result')
    .addOption(agentOption())
    .addOption(jsonOption())
    .action(async (options) => {
      const status = await call('background.status', { agentId: options.agent });
      report(options, status, ({ runs }) => runs.map(describe).join('\n\n'));
      if (!options.json) await remarkIfStopped(cli);
    });
  agentCommand(background, 'on', 'turn one on, or change when it runs')
    .addArgument(runArgument())
    .option('--every <time>', 'how often, such as 30m or 2h')
    .option('--hours <from-to>', 'only in these hours, such as 08:00-22:00, or "all"', hours)
    .option('--idle <time>', 'for reflection: how long it must have been quiet')
    .option('--dry-run', 'only show what it would cost')
    .action(async (run, options) => {
      const change = {
        agentId: options.agent,
        run,
        enabled: true,
        every: options.every,
        idleFor: options.idle,
        ...options.hours,
      };
      const forecast = await call('background.forecast', change);
      if (options.dryRun) return report(options, { forecast }, () => forecast.words);
      const status = await call('background.set', change);
      report(
        options,
        status,
        () => describe(status) + (status.state === 'empty' ? `\n  Once it has: ${forecast.words}` : ''),
      );
      if (!options.json) await remarkIfStopped(cli);
    });
  agentCommand(background, 'off', 'turn one off')
    .addArgument(runArgument())
    .action(async (run, options) =>
      report(
        options,
        await call('background.set', { agentId: options.agent, run, enabled: false }),
        describe,
      ),
    );
  agentCommand(background, 'run', 'run one now, and wait for its result')
    .addArgument(runArgument())
    .action(async (run, options) => {
      const result = await call('background.run', { agentId: options.agent, run });
      const hasFailed = ['failed', 'skipped', 'stopped'].includes(result.outcome);
      if (options.json || !hasFailed) report(options, result, describeResult);
      if (hasFailed) throw new ApusError('model_failed', describeResult(result));
    });
  agentCommand(background, 'resume', 'go on with one that a failure has paused')
    .addArgument(runArgument())
    .action(async (run, options) =>
      report(options, await call('background.resume', { agentId: options.agent, run }), describe),
    );
}
