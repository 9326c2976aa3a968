// For the published schema. They are kept apart from the zod schema, which every command loads. A setting may
// also describe itself there, with `.describe()`.
const hours = (key: string) => ({
  [key]: "When it may run, in the user's time zone. Omitted: all day.",
  [`${key}.start`]: 'A time of day, such as "08:00".',
  [`${key}.end`]: 'A time of day. One before the start is on the next day.',
});
const cap = (key: string, what: string) => ({
  [key]: `A daily limit on ${what}.`,
  [`${key}.dailyTokens`]: 'Tokens a day. null: no limit.',
  [`${key}.dailyUsd`]: 'US dollars a day. null: no limit.',
});
const under = (section: string, description: string, members: Record<string, string>) => ({
  [section]: description,
  ...Object.fromEntries(Object.entries(members).map(([key, text]) => [`${section}.${key}`, text])),
});
const REFERENCE = 'Write "${NAME}", which is looked up in the environment and then in the keychain.';

export const descriptions: Record<string, string | undefined> = {
  '': 'The settings of Apus, in JSON5. Every key is optional.',
  $schema: 'Where an editor finds this schema. Apus ignores it.',
  ...under('agents', 'The agents, and what they have in common.', {
    default: 'The agent that is meant when none is named. Omitted: "main", or else the first.',
    entries: 'Each agent by its id. Any key of agents.defaults can be set here for one agent.',
  }),
  ...under('agents.defaults', 'Settings for every agent that has none of its own.', {
    workspace:
      "The folder of a sole agent. With several, each that has no folder of its own gets <this>/<id>. Default: the state folder's workspace.",
    model: 'provider/model, or that with fallbacks.',
    'model.primary': 'provider/model.',
    'model.fallbacks': 'Models to try, in order, when the first fails.',
    userTimezone: "Such as Europe/Lisbon. Default: the system's.",
    skipBootstrap: 'Make no starter files, and hold no first meeting. Default: false.',
    bootstrapMaxChars: 'The most characters of one file in the prompt. Default: 20000.',
    bootstrapTotalMaxChars: 'The most characters of all files in the prompt. Default: 60000.',
    restrictToWorkspace: "Keep the agent's file tools inside its workspace. Default: true.",
    sandbox: "What the agent's commands can reach.",
    'sandbox.mode': 'Whose commands are sandboxed. One outside the sandbox needs approval. Default: "all".',
    'sandbox.workspaceAccess':
      'Whether a sandboxed command may change the workspace, only read it, or not see it. Default: "rw".',
    heartbeat: 'The regular run that HEARTBEAT.md drives.',
    'heartbeat.every': 'From "1s"; "0m" is off. Default: "30m".',
    ...hours('heartbeat.activeHours'),
    cwd: 'The folder that the agent works in, if not its workspace.',
    persona: 'The name of a layer that follows SOUL.md in the prompt.',
    contemplation: 'The reflection that CONTEMPLATION.md drives.',
    'contemplation.enabled': 'Whether the agent reflects by itself.',
    'contemplation.every': 'How often, such as "6h".',
    'contemplation.idleFor': 'How long the agent must have been idle first.',
    ...hours('contemplation.activeHours'),
  }),
  ...under('models', 'Where models come from.', {
    providers: 'Each provider, by the name that comes before the slash in provider/model.',
  }),
  ...under('models.providers.*', 'One provider.', {
    api: 'The format that it speaks.',
    baseUrl: 'Its address.',
    apiKey: REFERENCE,
    idleSeconds: 'How long it may be silent before a request fails.',
    models: 'What is known of its models. Connecting one fills this in.',
    ...under('models.*', 'One model.', {
      id: "The provider's name for it.",
      contextWindow: 'How many tokens it can hold.',
      maxTokens: 'The most tokens in one reply.',
      input: 'What it can take in, such as "text" and "image".',
      thinking: 'How hard it reasons. Omitted: as its provider sees fit.',
      ...under('cost', 'US dollars for a million tokens.', {
        input: 'For tokens sent.',
        output: 'For tokens received.',
        cacheRead: 'For tokens read from the cache.',
        cacheWrite: 'For tokens written to the cache.',
      }),
    }),
  }),
  ...under('gateway', 'The process that runs turns, schedules and channels.', {
    port: 'Its port; 0 takes any free one. A change needs a restart.',
    bind: 'It listens only on this computer.',
  }),
  desktop: 'The app in the tray.',
  ...under('backup', 'The git backup of each workspace.', {
    automatic: 'Off: nothing is committed, sent or fetched until you ask.',
    syncEverySeconds:
      "How often to look for other computers' changes. 0: only when there is something to send.",
  }),
  ...under('memory', 'How the agent remembers.', {
    meaning: 'Search by meaning, beside search by words.',
    'meaning.enabled': 'Whether it is on.',
    'meaning.model':
      "A provider's embedding model, in place of the local one. Notes are then sent to that provider.",
    facts: 'The facts that the agent keeps from conversations.',
    'facts.extract': 'Whether facts are drawn from conversations. Those that exist are sent either way.',
    'facts.model': "provider/model, in place of the agent's own.",
    'facts.idleSeconds': 'How long after your last message they are drawn.',
    'facts.maxChars': 'The most characters that facts add to a prompt.',
  }),
  ...under('budget', 'Limits on spending.', {
    ...cap('background', 'what runs unasked'),
    ...cap('overall', 'everything'),
  }),
  channels: 'Ways to reach the agent from elsewhere.',
  ...under('channels.telegram', 'A Telegram bot.', {
    enabled: 'Off: the bot is not started, though it has a token.',
    botToken: REFERENCE,
    apiRoot: "The address of a Bot API server, if not Telegram's own.",
    agent: 'The agent that answers, if not the default one.',
    dmPolicy: 'Whether a stranger may ask to be paired, or only allowFrom is answered.',
    allowFrom: 'The user ids of guests. No setting makes anyone the owner.',
    groupPolicy: 'Whether the bot answers in the groups that are listed, or in none.',
    groups: 'A group that is named by its id is allowed. "*" gives settings to all, and allows none.',
    'groups.*.requireMention': 'Answer only when the bot is named or replied to.',
    'groups.*.allowFrom': 'If given, only these, and people who are paired, are answered there.',
    guestAnswersPerDay: 'Answers to everyone but the owner, together, in any 24 hours.',
  }),
  ...under('tools', "The agent's tools.", {
    exec: 'Commands.',
    'exec.timeoutSeconds': 'How long one may run.',
    approvals: 'Actions that wait for you.',
    'approvals.timeoutSeconds': 'How long one waits before it is refused.',
    web: 'Fetching and searching.',
    'web.timeoutSeconds': 'How long one request may take.',
    'web.allowPrivateHosts': 'Hosts on your own network that the agent may fetch from.',
    'web.search': 'Web search. It is off until a service is chosen.',
    'web.search.service': '"provider" is the search that comes with the model.',
    'web.search.apiKey': REFERENCE,
    'web.search.baseUrl': "The service's address, if it is self-hosted.",
  }),
  ...under('mcp', 'Tools from MCP servers.', { servers: 'Each server, by a name of your choosing.' }),
  ...under('mcp.servers.*', 'Give a command or a url. args, env, url and headers may hold "${NAME}".', {
    command: 'The program to run.',
    args: 'Its arguments.',
    env: 'Its environment variables.',
    cwd: 'The folder to run it in.',
    url: 'The address of a server that is running already.',
    headers: 'Sent with each request to that address.',
    trust: 'Its tools run without asking, also those that change things.',
    enabled: 'Off: it stays in the list, and is not started.',
    timeoutSeconds: 'How long one call may take.',
  }),
  ...under('integrity', 'What happens when standing instructions are changed outside Apus.', {
    mode: '"warn" tells you. "enforce" runs no turn until you accept or restore the change.',
  }),
  ...under('hooks', 'Runs that an event sets off.', {
    internal: 'Those that come with Apus.',
    'internal.entries': 'Each by its name.',
    'internal.entries.boot-md': 'The run that BOOT.md drives when the gateway starts.',
    'internal.entries.boot-md.enabled': 'Whether it runs.',
  }),
  ...under('skills', 'Skills.', {
    load: 'Where they are found.',
    'load.extraDirs': 'More folders of skills.',
  }),
};
