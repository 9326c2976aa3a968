<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Sparkles from '@lucide/svelte/icons/sparkles';
  import PathField from '../backup/PathField.svelte';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Empty from '../components/Empty.svelte';
  import Field from '../components/Field.svelte';
  import Loaded from '../components/Loaded.svelte';
  import More from '../components/More.svelte';
  import Page from '../components/Page.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import NewSkill from './NewSkill.svelte';
  import SkillRow from './SkillRow.svelte';

  const PAGE = 20;
  const SEARCH_FROM = 8;
  const attention = ['blocked', 'broken', 'ready', 'unavailable', 'shadowed'];

  const query = new Query(
    () => call('skills.list', { agentId: agent.id }),
    ['files.changed', 'config.changed'],
  );
  let adding = $state(false);
  let writing = $state(false);
  let source = $state('');
  let shown = $state(PAGE);
  let only = $state('');
  let search = $state('');
  const matching = $derived(
    (query.value?.skills ?? [])
      .filter(({ name, description }) =>
        `${name} ${description}`.toLowerCase().includes(search.trim().toLowerCase()),
      )
      .sort((a, b) => attention.indexOf(a.status) - attention.indexOf(b.status)),
  );

  async function add() {
    await call('skills.add', { agentId: agent.id, source, only: only.trim() || undefined });
    source = only = '';
    await query.refresh();
  }
</script>

<Page title="Skills" intro="Routines that your agent can follow. It reads one only when a task calls for it.">
  {#snippet actions()}
    <Button onclick={() => (writing = true)}>Write one</Button>
    <Button kind="primary" icon={Plus} onclick={() => (adding = true)}>Add a skill</Button>
  {/snippet}
  <Loaded {query}>
    {#snippet children({ skills })}
      {#if skills.length >= SEARCH_FROM}<Field label="Find a skill" type="search" bind:value={search} />{/if}
      {#if matching.length > 0}
        <ul class="card rows" aria-label="Skills">
          {#each matching.slice(0, shown) as skill (skill.source + skill.path)}
            <SkillRow {skill} onremoved={query.refresh} />
          {/each}
        </ul>
        {#if matching.length > shown}
          <More label="Show more skills" {shown} onmore={() => (shown += PAGE)} />
        {/if}
      {:else}
        <Empty icon={Sparkles} title="No skill found">
          {search.trim() ? 'Try other words.' : 'Add one, write one, or ask your agent to.'}
        </Empty>
      {/if}
    {/snippet}
  </Loaded>
</Page>

{#if writing}<NewSkill
    taken={query.value?.skills.map(({ name }) => name) ?? []}
    onmade={query.refresh}
    onclose={() => (writing = false)}
  />{/if}
{#if adding}
  <Confirm title="Add a skill" verb="Add" onconfirm={add} onclose={() => (adding = false)}>
    <PathField
      label="Folder or web address"
      kind="folder"
      placeholder="https://github.com/someone/meal-planner"
      bind:value={source}
    >
      {#snippet hint()}It is copied into the workspace. Add only skills from people you trust.{/snippet}
    </PathField>
    <Field label="If it holds several, only this one" placeholder="All of them" bind:value={only} />
  </Confirm>
{/if}
