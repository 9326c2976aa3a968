<!-- One column for each day. It is in tokens, since only those are always known. -->
<script lang="ts">
  import type { Output } from '../../src-main/contract/procedures.ts';
  import { describeAmount, inTokens } from '../../src-main/contract/spend-words.ts';
  import { dayName } from '../memory/days.ts';

  const { days }: { days: Output<'spend.report'>['days'] } = $props();
  const most = $derived(Math.max(1, ...days.map(({ tokens }) => tokens)));
</script>

<div class="legend row small muted">
  <span class="grow">Busiest day: {inTokens(most)}</span>
  <span><i class="background"></i> Background work</span>
  <span><i class="chats"></i> Chats</span>
</div>
<ol aria-label="By day">
  {#each days as each, at (each.day)}
    {const words = $derived(`${dayName(each.day, { dateStyle: 'medium' })}: ${describeAmount(each)}`)}
    <li title={words} aria-label={words}>
      <div class="column">
        <span class="chats" style:height="{((each.tokens - each.backgroundTokens) / most) * 100}%"></span>
        <span class="background" style:height="{(each.backgroundTokens / most) * 100}%"></span>
      </div>
      <span class="small muted">
        {at === days.length - 1 ? 'Today' : dayName(each.day, { day: 'numeric' })}
      </span>
    </li>
  {/each}
</ol>

<style>
  ol {
    display: flex;
  }
  li {
    flex: 1;
    min-width: 0;
    text-align: center;
  }
  .column {
    display: flex;
    flex-direction: column;
    justify-content: end;
    height: 96px;
    padding: 0 18%;
    border-bottom: 1px solid var(--line);
  }
  li:hover .column {
    background: var(--hover);
  }
  i {
    display: inline-block;
    width: 8px;
    height: 8px;
    border-radius: 2px;
  }
  .background {
    background: var(--accent-text);
  }
  .chats {
    background: var(--line-strong);
  }
</style>
