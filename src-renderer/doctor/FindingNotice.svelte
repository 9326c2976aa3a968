<script lang="ts">
  import type { Finding } from '../../src-main/contract/doctor.ts';
  import { screenLabels } from '../../src-main/contract/screens.ts';
  import Button from '../components/Button.svelte';
  import Notice from '../components/Notice.svelte';
  import { worded } from '../lib/api.ts';
  import { openSettings, settings } from '../settings/sections.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { gateway } from '../state/gateway.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import FixButton from './FixButton.svelte';
  import { screenFor } from './ways-out.ts';

  interface Props {
    finding: Finding;
    configPath: string;
    canOpenFiles: boolean;
    oneditconfig: (line: number) => void;
    onfixed: (problems: string[]) => Promise<void>;
  }
  const { finding, configPath, canOpenFiles, oneditconfig, onfixed }: Props = $props();
  const { id, severity, message, agentId, path, line, fix } = $derived(finding);
  const place = $derived(line ? `${path}, line ${line}` : path);
  const screen = $derived(canOpenFiles ? screenFor(id) : undefined);

  function go() {
    if (screen === 'settings') settings.section = 'models';
    if (screen) void navigation.reach({ screen, agentId: agentId ?? undefined });
  }

  async function open(agentId: string, path: string) {
    if (agentId !== agent.id) await agent.show(agentId);
    navigation.openFile({ path, line: line ?? undefined });
  }
</script>

<Notice tone={severity === 'error' ? 'danger' : severity}>
  {worded(message)}
  <div class="ways row">
    {#if fix}<FixButton label={fix} {finding} {onfixed} />{/if}
    {#if id === 'gateway.failed'}<Button size="small" onclick={gateway.start}>
        Start it again
      </Button>{#if canOpenFiles}<Button size="small" onclick={() => openSettings('log')}>
          Open the log
        </Button>{/if}{/if}
    {#if screen}<Button size="small" onclick={go}>Open {screenLabels[screen]}</Button>{/if}
    {#if path === configPath && line}
      <Button size="small" onclick={() => oneditconfig(line)}>Open the settings file, line {line}</Button>
    {:else if path && agentId && canOpenFiles && id !== 'workspace.missing-file'}
      <Button size="small" onclick={() => open(agentId, path)}>Open {place}</Button>
    {:else if path && (line || !message.includes(path))}
      <code class="muted">{place}</code>
    {/if}
  </div>
</Notice>

<style>
  .ways {
    flex-wrap: wrap;
    gap: 6px;
  }
  .ways:has(:global(*)) {
    margin-top: 6px;
  }
</style>
