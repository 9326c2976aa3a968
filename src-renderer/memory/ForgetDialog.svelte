<!-- Shows every line that would go, and afterwards where copies remain. -->
<script lang="ts">
  import type { Forgotten, Mention } from '../../src-main/contract/facts.ts';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Dialog from '../components/Dialog.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Notice from '../components/Notice.svelte';
  import { call, worded } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';

  /** `what` is a fact's id, or words. */
  const { what, onclose }: { what: string; onclose: () => void } = $props();

  const query = new Query(() => call('facts.mentions', { agentId: agent.id, what }));
  const choices = $state<Record<string, boolean>>({});
  let result = $state.raw<Forgotten>();
  const keyOf = ({ path, text }: Mention) => `${path}\n${text}`;
  const goes = (mention: Mention) => choices[keyOf(mention)] ?? mention.states;

  async function forget() {
    if (!query.value) throw new Error('Wait until the lines are shown.');
    const only = query.value.mentions.filter(goes);
    result = await call('facts.forget', { agentId: agent.id, what, only });
  }
</script>

{#if result}
  <Dialog title="Forgotten" {onclose}>
    <div class="stack">
      <Notice tone="good">
        Removed {count(result.removed.length, 'line')} from your agent’s memory, from search and from the history
        in Activity.
      </Notice>
      {#each result.remains as { message } (message)}
        <p>{worded(message)}</p>
      {:else}
        <p>No copy was found in conversations, backups or other files.</p>
      {/each}
      <footer><Button kind="primary" onclick={onclose}>Done</Button></footer>
    </div>
  </Dialog>
{:else}
  <Confirm
    title="Forget this for good?"
    verb="Forget"
    danger
    onconfirm={forget}
    onclose={() => result || onclose()}
  >
    <Loaded {query} label="Looking for it in the notes">
      {#snippet children({ mentions })}
        <p>
          {mentions.length > 0
            ? 'The ticked lines are removed. This cannot be undone.'
            : 'No note says that now. It can still be taken out of old versions and out of search.'}
        </p>
        <ul class="stack">
          {#each mentions as mention, at (at)}
            <li>
              <label>
                <input
                  type="checkbox"
                  checked={goes(mention)}
                  onchange={(event) => (choices[keyOf(mention)] = event.currentTarget.checked)}
                />
                <span class="grow">
                  {mention.text}
                  <span class="place small muted">
                    {mention.path}, line {mention.line}{mention.states ? '' : ' · only shares some words'}
                  </span>
                </span>
              </label>
            </li>
          {/each}
        </ul>
      {/snippet}
    </Loaded>
  </Confirm>
{/if}

<style>
  label {
    display: flex;
    align-items: baseline;
    gap: 8px;
  }
  p,
  label {
    overflow-wrap: anywhere;
  }
  input {
    margin-top: 2px;
  }
  .place {
    display: block;
  }
  footer {
    text-align: end;
  }
</style>
