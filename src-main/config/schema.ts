import * as z from 'zod';
import { agentId, timeZone } from '../contract/common.ts';
import { modelFacts, providerApi, webAddress } from '../contract/models.ts';
import { budgetSettings, contemplationSettings, heartbeatSettings } from './background-settings.ts';
import { backupSettings } from './backup-settings.ts';
import { channelSettings } from './channel-settings.ts';
import { desktopSettings } from './desktop-settings.ts';
import { factSettings } from './fact-settings.ts';
import { mcpSettings } from './mcp-settings.ts';
import { meaningSettings } from './meaning-settings.ts';
import { toolSettings } from './tool-settings.ts';

const folder = z.string().trim().min(1, 'give a folder');
const modelName = z.string().regex(/^[^/]+\/.+$/, 'write it as provider/model, such as local/qwen3');
const charLimit = z.int().min(1);

const agentSettings = z
  .object({
    workspace: folder,
    model: z.union(
      [modelName, z.object({ primary: modelName, fallbacks: z.array(modelName).optional() })],
      'write it as provider/model, such as local/qwen3',
    ),
    userTimezone: timeZone,
    skipBootstrap: z.boolean(),
    bootstrapMaxChars: charLimit,
    bootstrapTotalMaxChars: charLimit,
    restrictToWorkspace: z.boolean(),
    sandbox: z
      .object({ mode: z.enum(['off', 'non-main', 'all']), workspaceAccess: z.enum(['rw', 'ro', 'none']) })
      .partial(),
    heartbeat: heartbeatSettings,
    cwd: folder,
    persona: z.string().regex(/^[^/\\]*$/, 'give the name of a persona, without a folder'),
    contemplation: contemplationSettings,
  })
  .partial();
export type AgentSettings = z.infer<typeof agentSettings>;

export const agentDefaults = {
  skipBootstrap: false,
  bootstrapMaxChars: 20_000,
  bootstrapTotalMaxChars: 60_000,
  restrictToWorkspace: true,
  sandbox: { mode: 'all', workspaceAccess: 'rw' },
  heartbeat: { every: '30m' },
} satisfies AgentSettings;

const provider = z.object({
  api: providerApi.default('openai-completions'),
  baseUrl: webAddress.optional(),
  apiKey: z.string().optional(),
  /** How long it may be silent. Node's own client gives up at 300. */
  idleSeconds: z.number().positive().max(290).optional(),
  models: z.array(modelFacts).optional(),
});
export type ProviderSettings = z.infer<typeof provider>;

export const configSchema = z.object({
  $schema: z.string().optional(),
  agents: z
    .object({
      default: agentId.optional(),
      defaults: agentSettings.prefault({}),
      entries: z.record(agentId, agentSettings).prefault({}),
    })
    .prefault({}),
  models: z.object({ providers: z.record(z.string(), provider).prefault({}) }).prefault({}),
  gateway: z
    .object({
      port: z.int().min(0).max(65_535).default(18_820),
      bind: z.literal('loopback', 'the gateway listens only on "loopback"').default('loopback'),
    })
    .prefault({}),
  desktop: desktopSettings,
  backup: backupSettings,
  memory: z.object({ meaning: meaningSettings, facts: factSettings }).prefault({}),
  budget: budgetSettings,
  channels: channelSettings,
  tools: toolSettings,
  mcp: mcpSettings,
  integrity: z.object({ mode: z.enum(['warn', 'enforce']).default('warn') }).prefault({}),
  hooks: z
    .object({
      internal: z
        .object({
          entries: z
            .object({ 'boot-md': z.object({ enabled: z.boolean().default(false) }).prefault({}) })
            .prefault({}),
        })
        .prefault({}),
    })
    .prefault({}),
  skills: z.object({ load: z.object({ extraDirs: z.array(folder).default([]) }).prefault({}) }).prefault({}),
});
export type Config = z.infer<typeof configSchema>;

/** The name in `${NAME}`, if a setting is such a reference. */
export const referencedSecret = (value: string | undefined) =>
  /^\$\{([A-Za-z_]\w*)\}$/.exec(value ?? '')?.[1];
