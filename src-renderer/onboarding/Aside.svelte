<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import Button from '../components/Button.svelte';
  import { inApp } from '../lib/api.ts';
  import MeaningSwitch from '../memory/MeaningSwitch.svelte';
  import ImportFlow from '../migrate/ImportFlow.svelte';
  import DesktopSwitch from '../settings/DesktopSwitch.svelte';
  import { agent } from '../state/agent.svelte.ts';
  import { aside } from './aside.svelte.ts';
  import Frame from './Frame.svelte';

  const leave = () => (aside.page = undefined);

  async function onimported(agentId: string) {
    await agent.show(agentId);
    aside.page = agent.status?.stage === 'ready' ? 'finish' : undefined;
  }
</script>

{#if aside.page === 'import'}
  <Frame title="Bring your agent over" intro="You see what will come over before anything is changed.">
    <ImportFlow {onimported} />
    <div class="back">
      <Button kind="quiet" icon={agent.status?.stage === 'ready' ? undefined : ArrowLeft} onclick={leave}>
        {agent.status?.stage === 'ready' ? 'Go to your agent' : 'Back to the start'}
      </Button>
    </div>
  </Frame>
{:else}
  <Frame title="{agent.name} is ready" intro="You can turn these on now, or at any time later.">
    <div class="stack">
      {#if inApp}<DesktopSwitch name="openAtLogin" />{/if}
      <MeaningSwitch />
      <p class="small muted">All that it knows is plain text in <code>{agent.workspace}</code></p>
      <footer>
        <Button
          kind="primary"
          size="large"
          onclick={leave}
          {@attach (button) => void setTimeout(() => button.focus())}
        >
          Start chatting
        </Button>
      </footer>
    </div>
  </Frame>
{/if}

<style>
  code {
    overflow-wrap: anywhere;
  }
  .back {
    margin: 16px 0 0 -10px;
  }
  footer {
    margin-top: 8px;
    text-align: right;
  }
</style>
