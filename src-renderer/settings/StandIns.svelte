<script lang="ts">
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { availableModels } from './available-models.ts';
  import { agent } from '../state/agent.svelte.ts';
  import Button from '../components/Button.svelte';
  import Field from '../components/Field.svelte';
  import Notice from '../components/Notice.svelte';

  const stored = new Query(() => call('models.fallbacks', { agentId: agent.id }), ['config.changed']);
  const fallbacks = $derived(stored.value?.fallbacks ?? []);
  let suggestions = $state.raw<string[]>();
  let next = $state('');
  const saving = new Action();
  const error = $derived(saving.error ?? stored.error);

  const suggest = async () => (suggestions = await availableModels());

  const save = (wanted: string[]) =>
    saving.run(async () => {
      await call('models.setFallbacks', { agentId: agent.id, fallbacks: [...new Set(wanted)] });
      next = '';
      await stored.refresh();
    });

  function add(event: SubmitEvent) {
    event.preventDefault();
    void save([...fallbacks, next.trim()]);
  }
</script>

<form class="stack" onsubmit={add}>
  <Field
    label="Stand-in"
    required
    placeholder="Pick from your connected providers"
    {suggestions}
    onfocus={suggest}
    bind:value={next}
  >
    {#snippet beside()}<Button type="submit" busy={saving.busy}>Add stand-in</Button>{/snippet}
    {#snippet hint()}If the model fails, stand-ins are tried in order, and the chat says which one answered.{/snippet}
  </Field>
  {#each [...new Set(fallbacks)] as name, at (name)}
    <p class="row">
      <span class="grow">{at + 1}. {name}</span>
      <Button
        size="small"
        label="Remove {name}"
        onclick={() => save(fallbacks.filter((each) => each !== name))}
      >
        Remove
      </Button>
    </p>
  {/each}
  {#if error}<Notice tone="danger">{error}</Notice>{/if}
</form>

<style>
  form {
    gap: 8px;
    padding: 12px 16px;
    overflow-wrap: anywhere;
  }
</style>
