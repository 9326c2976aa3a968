import { keyPlaces } from '../../contract/models.ts';
import type { Output } from '../../contract/procedures.ts';
import { agentCommand, jsonOption, type Cli } from '../cli.ts';
import { remark, report, table } from '../output.ts';

const NO_PROVIDER = 'No provider is connected yet. Run "apus onboard".';

function describe({ primary, fallbacks, providers }: Output<'models.available'>): string {
  if (providers.length === 0) return NO_PROVIDER;
  const rows = providers.flatMap(({ name: provider, models }) =>
    models.map(({ id, contextWindow, cost }) => {
      const name = `${provider}/${id}`;
      const place = fallbacks.indexOf(name) + 1;
      return [
        name,
        contextWindow?.toLocaleString('en') ?? '',
        cost?.input === undefined ? '' : `$${cost.input} / $${cost.output ?? '?'}`,
        name === primary ? 'in use' : place ? `fallback ${place}` : '',
      ];
    }),
  );
  return rows.length > 0
    ? table([['Model', 'Context', 'A million in / out'], ...rows])
    : 'No models were listed.';
}

export function addModelCommands({ program, call }: Cli): void {
  const models = program
    .command('models')
    .description('see, test and remove your providers and their models');
  agentCommand(models, 'list', 'ask each connected provider which models it has')
    .option('--provider <name>', 'just this one')
    .action(async (options) => {
      const result = await call('models.available', { agentId: options.agent, provider: options.provider });
      report(options, result, describe);
      for (const { name, error } of result.providers) if (error) remark(`${name}: ${error}`);
      if (result.providers.length > 0 && result.providers.every(({ error }) => error)) process.exitCode = 1;
    });
  models
    .command('providers')
    .description('show the connected providers, and where their keys are')
    .addOption(jsonOption())
    .action(async (options) =>
      report(options, await call('models.providers', {}), ({ providers }) =>
        providers.length > 0
          ? table(providers.map(({ name, host, key }) => [name, host ?? '', keyPlaces[key]]))
          : NO_PROVIDER,
      ),
    );
  models
    .command('detect')
    .description('look for a running Ollama or LM Studio on this computer')
    .addOption(jsonOption())
    .action(async (options) =>
      report(options, await call('models.detect', {}), ({ servers }) =>
        servers.length > 0
          ? table(
              servers.map(({ provider, baseUrl, suggested }) => [
                provider,
                baseUrl,
                suggested ?? 'no model yet',
              ]),
            )
          : 'Neither Ollama nor LM Studio is running here.',
      ),
    );
  models
    .command('test')
    .description('send a provider a test message')
    .argument('<provider>')
    .addOption(jsonOption())
    .action(async (provider, options) =>
      report(options, await call('models.test', { provider }), ({ model, reply, warnings }) =>
        [`${model} answers: ${reply}`, ...warnings].join('\n'),
      ),
    );
  models
    .command('remove')
    .description('remove a provider, and the key that Apus stored for it')
    .argument('<provider>')
    .addOption(jsonOption())
    .action(async (provider, options) =>
      report(options, await call('models.remove', { provider }), ({ notice = '' }) =>
        `Removed ${provider}. ${notice}`.trim(),
      ),
    );
  agentCommand(models, 'set-fallbacks', "set the models to try when the agent's own fails")
    .argument('[models...]', 'each as provider/model, in order; none clears the list')
    .action(async (fallbacks, options) =>
      report(options, await call('models.setFallbacks', { agentId: options.agent, fallbacks }), () =>
        fallbacks.length > 0
          ? `If the model fails, Apus tries ${fallbacks.join(', then ')}.`
          : 'There is no fallback now.',
      ),
    );
}
