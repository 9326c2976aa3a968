<!-- Shown instead of the app when the settings cannot be read or the workspace has gone. -->
<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import Stethoscope from '@lucide/svelte/icons/stethoscope';
  import { openRestore } from '../backup/open-restore.ts';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Mark from '../components/Mark.svelte';
  import Notice from '../components/Notice.svelte';
  import ConfigEditor from '../doctor/ConfigEditor.svelte';
  import Doctor from '../doctor/Doctor.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call, worded } from '../lib/api.ts';
  import ChooseFolder from '../settings/ChooseFolder.svelte';
  import { agent } from '../state/agent.svelte.ts';

  const checking = new Action();
  let showingDoctor = $state(false);
  let editing = $state(false);
  let choosing = $state(false);
  let confirming = $state(false);

  async function startAnew() {
    await call('agents.setup', { agentId: agent.id, anew: true });
    await agent.refresh();
  }

  function leaveDoctor() {
    showingDoctor = false;
    void agent.refresh();
  }
</script>

<main>
  {#if showingDoctor}
    <div class="back"><Button kind="quiet" icon={ArrowLeft} onclick={leaveDoctor}>Back</Button></div>
    <Doctor canOpenFiles={false} />
  {:else}
    <div class="problem stack">
      <Mark size={48} />
      <h1>{agent.error ? 'Apus cannot open your agent' : 'Your agent’s workspace is missing'}</h1>
      <Notice tone="danger">{agent.error ?? worded(agent.status?.problem)}</Notice>
      <div class="actions row">
        {#if agent.error}<Button kind="primary" onclick={() => (editing = true)}>
            Edit the settings file
          </Button>{/if}
        <Button
          kind={agent.error ? 'plain' : 'primary'}
          busy={checking.busy}
          onclick={() => checking.run(agent.refresh)}
        >
          Check again
        </Button>
        <Button icon={Stethoscope} onclick={() => (showingDoctor = true)}>Open Doctor</Button>
      </div>
      {#if !agent.error}
        <h2>If it is no longer there</h2>
        <div class="actions row">
          <Button onclick={() => (choosing = true)}>Use another folder</Button>
          <Button onclick={openRestore}>Restore from a backup</Button>
          <Button onclick={() => (confirming = true)}>Start a new workspace here</Button>
        </div>
      {/if}
    </div>
  {/if}
</main>

{#if editing}<ConfigEditor onclose={() => ((editing = false), agent.refresh())} />{/if}
{#if choosing}<ChooseFolder onclose={() => (choosing = false)} />{/if}
{#if confirming}
  <Confirm
    title="Start a new workspace?"
    verb="Start new"
    danger
    onconfirm={startAnew}
    onclose={() => (confirming = false)}
  >
    <p>Your agent will start over in <code>{agent.workspace}</code>, without its old character and memory.</p>
    <p class="muted">
      If the old folder was moved, or is on a drive that is not connected, put it back instead.
    </p>
  </Confirm>
{/if}

<style>
  main {
    height: 100%;
    background: var(--surface);
  }
  .back {
    position: absolute;
    z-index: 1;
    top: 8px;
    left: 8px;
  }
  .problem {
    justify-content: center;
    max-width: 560px;
    height: 90%;
    margin: 0 auto;
  }
  h1 {
    font-size: var(--text-title);
    letter-spacing: -0.015em;
  }
  h2 {
    margin-top: 20px;
  }
  .actions {
    flex-wrap: wrap;
    gap: 8px;
  }
</style>
