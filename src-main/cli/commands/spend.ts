import { Argument, InvalidArgumentError } from '@commander-js/extra-typings';
import { counted } from '../../contract/counts.ts';
import type { Output } from '../../contract/procedures.ts';
import {
  amountIn,
  capNames,
  describeAmount,
  describeCap,
  inDollars,
  inTokens,
} from '../../contract/spend-words.ts';
import { capName, type Spent } from '../../contract/spend.ts';
import { jsonOption, wholeNumber, type Cli } from '../cli.ts';
import { remark, report, table } from '../output.ts';

/** Wrapped, since the parser takes a null for no value. */
function amount(text: string): { value: number | null } {
  const value = text === 'none' ? null : amountIn(text);
  if (value === undefined) throw new InvalidArgumentError('Give a number such as 500000 or 2.50, or "none".');
  return { value };
}

const describeCaps = (caps: Output<'spend.caps'>) =>
  table(capName.options.map((name) => [capNames[name], describeCap(caps[name])]));

const cells = ({ runs, tokens, costUsd, unpricedTokens }: Spent) => [
  counted(runs, 'run'),
  inTokens(tokens),
  costUsd === undefined ? 'price unknown' : `${unpricedTokens ? 'at least ' : ''}${inDollars(costUsd)}`,
];

function describeReport({ total, days, sources, caps }: Output<'spend.report'>): string {
  const period = days.length === 1 ? 'today' : `in the last ${days.length} days`;
  if (total.tokens === 0) return `Nothing was spent ${period}.\n\n${describeCaps(caps)}`;
  const estimated =
    total.estimatedTokens > 0 ? ` Of these, ${inTokens(total.estimatedTokens)} are estimated.` : '';
  return [
    `Spent ${period}: ${describeAmount(total)}.${estimated}`,
    table(days.filter(({ tokens }) => tokens > 0).map((each) => [each.day, ...cells(each)])),
    table(sources.map((each) => [each.agentId, each.name, ...cells(each)])),
    describeCaps(caps),
  ].join('\n\n');
}

export function addSpendCommands({ program, call }: Cli): void {
  const spend = program.command('spend').description('what the models have cost, and the daily caps');
  spend
    .command('show')
    .description('show it by day, and by agent and job')
    .option('--days <count>', 'how many days, ending today (default: 14)', wholeNumber)
    .option('--agent <id>', 'one agent, and not all')
    .addOption(jsonOption())
    .action(async (options) =>
      report(
        options,
        await call('spend.report', { agentId: options.agent, days: options.days, withRows: options.json }),
        describeReport,
      ),
    );
  spend
    .command('cap')
    .description('show or set a daily cap, which is for all agents together')
    .addArgument(new Argument('[cap]', 'which one').choices(capName.options).default('background' as const))
    .option('--tokens <count>', 'the most tokens in a day, or "none"', amount)
    .option('--usd <dollars>', 'the most US dollars in a day, or "none"', amount)
    .addOption(jsonOption())
    .action(async (cap, options) => {
      const { tokens, usd } = options;
      const caps = await (tokens || usd
        ? call('spend.setCap', { cap, dailyTokens: tokens?.value, dailyUsd: usd?.value })
        : call('spend.caps', {}));
      report(options, caps, describeCaps);
      if (typeof usd?.value === 'number' && caps[cap].dailyTokens === null)
        remark('Dollars count only models whose price Apus knows. To limit the others too, add --tokens.');
    });
}
