<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash';
  import { MAX_FACT_CHARS } from '../../src-main/contract/facts.ts';
  import Markdown from '../chat/Markdown.svelte';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Field from '../components/Field.svelte';
  import Loaded from '../components/Loaded.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import { dayName } from './days.ts';
  import ForgetDialog from './ForgetDialog.svelte';

  const { date, path }: { date: string; path: string } = $props();

  const query = new Query(
    () => call('agents.files.get', { agentId: agent.id, name: path }),
    ['files.changed'],
  );
  let step = $state<'words' | 'lines'>();
  let words = $state('');
</script>

<article class="stack" aria-label="The day’s notes">
  <div class="row">
    <h2 class="grow">{dayName(date, { dateStyle: 'full' })}</h2>
    <Button
      kind="quiet"
      size="small"
      icon={Pencil}
      label="Edit"
      onclick={() => navigation.openFile({ path })}
    />
    <Button kind="quiet" size="small" icon={Trash} label="Forget a note" onclick={() => (step = 'words')} />
  </div>
  <Loaded {query}>
    {#snippet children({ content })}
      <Markdown text={content.replace(/^# \d{4}-\d\d-\d\d\s*$/m, '').trim() || 'Nothing is written here.'} />
    {/snippet}
  </Loaded>
</article>

{#if step === 'words'}
  <Confirm
    title="Forget a note"
    verb="Find it"
    onconfirm={async () => (step = 'lines')}
    onclose={() => step === 'words' && (step = undefined)}
  >
    <Field label="A few words from it" required maxlength={MAX_FACT_CHARS} bind:value={words}>
      {#snippet hint()}All of the memory is searched, and you see each line before it goes.{/snippet}
    </Field>
  </Confirm>
{:else if step === 'lines'}
  <ForgetDialog what={words} onclose={() => (step = undefined)} />
{/if}
