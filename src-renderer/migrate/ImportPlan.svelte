<!-- What an import brings, or has brought, and what it leaves behind. -->
<script lang="ts">
  import { describeImported, type ImportReport } from '../../src-main/contract/migrate.ts';
  import Fold from '../components/Fold.svelte';
  import Notice from '../components/Notice.svelte';
  import { worded } from '../lib/api.ts';
  import { count } from '../lib/format.ts';

  const AT_FIRST = 200;
  const changes = { add: '', update: 'Updated', merge: 'Merged with your edits' };

  const { report }: { report: ImportReport } = $props();
  const variables = $derived(report.keys.filter(({ keptIn }) => keptIn === 'variable'));
  const stored = $derived(report.keys.filter(({ keptIn }) => keptIn === 'keychain'));
  let limit = $state(AT_FIRST);
</script>

{#snippet part(title: string, about: string, rows: [name: string, detail: string][])}
  {#if rows.length > 0}
    <li>
      <Fold>
        {#snippet summary()}
          <span class="grow"><strong>{title}</strong> <span class="muted">{about}</span></span>
        {/snippet}
        <ul class="details small">
          {#each rows.slice(0, limit) as [name, detail], index (index)}
            <li>{name} <span class="muted">{detail}</span></li>
          {/each}
          {#if rows.length > limit}
            <li><button type="button" onclick={() => (limit *= 10)}>Show more</button></li>
          {/if}
        </ul>
      </Fold>
    </li>
  {/if}
{/snippet}

{#if report.status !== 'unchanged' || report.skipped.length > 0}
  <ul class="card rows">
    {#each report.status === 'unchanged' ? [] : report.agents as agent (agent.id)}
      {@render part(`Agent “${agent.id}”`, describeImported(agent), [
        ['Its folder here', agent.workspace],
        ...agent.jobs.map((name): [string, string] => [name, 'A job, paused']),
        ...agent.files.map(({ path, from, change }): [string, string] => [
          path,
          changes[change] || (from ? `From ${from}` : ''),
        ]),
      ])}
    {/each}
    {@render part(
      'Settings',
      count(report.settings.length, 'setting'),
      report.settings.map(({ key, value }) => [key, value]),
    )}
    {@render part(
      'Keys',
      `${count(stored.length, 'key')}, kept in this computer’s keychain`,
      stored.map(({ label, name }) => [label, name]),
    )}
    {@render part(
      'Skipped',
      `${count(report.skipped.length, 'thing')}, and why`,
      report.skipped.map(({ path, reason }) => [path, worded(reason)]),
    )}
  </ul>
{/if}
{#if variables.length > 0}
  <Notice tone="warning" title="Some keys need you">
    {#each variables as { name, label } (name)}
      <p>{label}: enter it in Settings, or set the variable <code>{name}</code>.</p>
    {/each}
  </Notice>
{/if}
{#if report.notes.length > 0}
  <Notice title="Good to know">
    <div class="notes">
      {#each report.notes as note (note)}<p>{worded(note)}</p>{/each}
    </div>
  </Notice>
{/if}

<style>
  .details {
    display: grid;
    gap: 6px;
    max-height: 240px;
    padding: 10px 14px;
    overflow-y: auto;
    overflow-wrap: anywhere;
  }
  .notes {
    display: grid;
    gap: 6px;
    overflow-wrap: anywhere;
  }
  button {
    color: var(--accent-text);
  }
</style>
