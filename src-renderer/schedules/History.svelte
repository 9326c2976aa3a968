<!-- Each run, skip and failure: of one job, or of all. -->
<script lang="ts">
  import { causeNames } from '../../src-main/contract/job-words.ts';
  import { inTokens } from '../../src-main/contract/spend-words.ts';
  import Markdown from '../chat/Markdown.svelte';
  import Button from '../components/Button.svelte';
  import Fold from '../components/Fold.svelte';
  import Loaded from '../components/Loaded.svelte';
  import { call, worded } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import { inZone } from './builder.ts';
  import RunStatus from './RunStatus.svelte';

  const { jobId, zone }: { jobId?: string; zone: string } = $props();
  let limit = $state(5);
  const query = new Query(
    () => call('jobs.runs', { agentId: agent.id, id: jobId, limit: limit + 1 }),
    ['jobs.changed'],
  );
</script>

<Loaded {query}>
  {#snippet children({ runs })}
    {#if runs.length === 0}
      <p class="muted">No runs yet. Each one shows here, with its result.</p>
    {:else}
      <ul class="card rows" aria-label="Runs">
        {#each runs.slice(0, limit) as { id, name, status, cause, dueAt, note, result, tokens, sessionKey } (id)}
          <li>
            <Fold>
              {#snippet summary()}
                <time class="muted" datetime={dueAt}>{inZone(dueAt, zone)}</time>
                {#if !jobId}<strong class="truncate name">{name}</strong>{/if}
                <span class="grow truncate muted">
                  {(note ?? result ?? '').slice(0, 200).replace(/[*#`]/g, '')}
                </span>
                <RunStatus {status} />
              {/snippet}
              <div class="stack result">
                {#if note}<p>{worded(note)}</p>{/if}
                {#if result}<Markdown text={result} />{:else if status === 'done'}<p>
                    It had nothing to say.
                  </p>{/if}
                {#if sessionKey ?? tokens}<div class="row">
                    <span class="grow small muted">
                      {[tokens && inTokens(tokens), causeNames[cause]].filter(Boolean).join(' · ')}
                    </span>
                    {#if sessionKey}<Button
                        size="small"
                        onclick={() => navigation.openConversation(sessionKey)}
                      >
                        See what it did
                      </Button>{/if}
                  </div>
                {/if}
              </div>
            </Fold>
          </li>
        {/each}
      </ul>
      {#if runs.length > limit && limit < 500}
        <div><Button size="small" onclick={() => (limit += 25)}>Show earlier runs</Button></div>
      {/if}
    {/if}
  {/snippet}
</Loaded>

<style>
  .result {
    padding: 12px 14px;
  }
  time {
    white-space: nowrap;
    font-variant-numeric: tabular-nums;
  }
  .name {
    max-width: 30%;
  }
  p {
    overflow-wrap: anywhere;
  }
</style>
