<script lang="ts">
  import type { Output } from '../../src-main/contract/procedures.ts';
  import Button from '../components/Button.svelte';
  import ModelConnected from '../components/ModelConnected.svelte';
  import ModelForm from '../components/ModelForm.svelte';
  import { agent } from '../state/agent.svelte.ts';

  type Connected = Output<'models.connect'>;
  const { onnext }: { onnext: (connected: Connected | undefined) => void } = $props();
  /** A result that the user should read before going on. */
  let doubtful = $state.raw<Connected>();

  function onconnected(result: Connected) {
    if (result.warnings.length > 0 || result.notice) doubtful = result;
    else onnext(result);
  }
</script>

{#if doubtful}
  <div class="stack">
    <ModelConnected result={doubtful} />
    <footer class="row">
      <Button size="large" onclick={() => (doubtful = undefined)}>Choose another model</Button>
      <Button
        kind="primary"
        size="large"
        onclick={() => onnext(doubtful)}
        {@attach (button) => button.focus()}
      >
        Continue
      </Button>
    </footer>
  </div>
{:else}
  <ModelForm use {onconnected}>
    {#snippet leave()}
      <Button kind="quiet" size="large" onclick={() => onnext(undefined)}>
        {agent.status?.model ? 'Keep the current model' : 'Skip for now'}
      </Button>
    {/snippet}
  </ModelForm>
{/if}

<style>
  footer {
    justify-content: flex-end;
  }
</style>
