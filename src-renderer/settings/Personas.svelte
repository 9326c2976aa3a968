<script lang="ts">
  import Loaded from '../components/Loaded.svelte';
  import Notice from '../components/Notice.svelte';
  import Section from '../components/Section.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';

  const query = new Query(
    () => call('personas.list', { agentId: agent.id }),
    ['files.changed', 'config.changed'],
  );
  const action = new Action();

  function use(name: string | null) {
    void action.run(() => call('personas.use', { agentId: agent.id, name }).finally(query.refresh));
  }
</script>

{#snippet choice(name: string | null, summary: string, checked: boolean)}
  <label class="row">
    <input type="radio" name="persona" {checked} onchange={() => use(name)} />
    <strong>{name ?? 'None'}</strong>
    <span class="grow muted">{summary}</span>
  </label>
{/snippet}

<Section title="Persona">
  <Loaded {query}>
    {#snippet children({ personas })}
      <div class="card rows" role="radiogroup" aria-label="Persona">
        {@render choice(null, 'Just its own character.', !personas.some(({ active }) => active))}
        {#each personas as { name, summary, active } (name)}{@render choice(name, summary, active)}{/each}
      </div>
    {/snippet}
  </Loaded>
  {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
</Section>

<style>
  label {
    padding: 10px 16px;
    cursor: pointer;
  }
  strong {
    min-width: 4.5em;
    text-transform: capitalize;
  }
</style>
