<script lang="ts">
  import { structuredPatch } from 'diff';
  import Button from '../components/Button.svelte';
  import Diff from '../components/Diff.svelte';
  import Notice from '../components/Notice.svelte';
  import type { FileVersion } from './drafts.ts';
  import type { FileBuffer } from './file-buffer.svelte.ts';

  const { buffer, theirs }: { buffer: FileBuffer; theirs: FileVersion } = $props();
  const DIFF_TIMEOUT_MS = 500;
  const deleted = $derived(theirs.hash === null);

  const patch = $derived(
    structuredPatch('', '', buffer.base.content, theirs.content, '', '', {
      context: 1,
      timeout: DIFF_TIMEOUT_MS,
    })
      ?.hunks.flatMap((hunk) => [`@@ +${hunk.newStart} @@`, ...hunk.lines])
      .join('\n'),
  );
</script>

<section class="stack" aria-label="Conflict">
  <Notice
    tone="warning"
    title={deleted ? 'This file was deleted elsewhere' : 'The same lines were changed elsewhere'}
  >
    Your text is not saved yet. {deleted
      ? 'Keep it to bring the file back.'
      : 'The other change is shown below.'}
    {#snippet actions()}
      <Button size="small" title="The other version stays in Activity" onclick={() => buffer.keepMine()}>
        Keep mine
      </Button>
      <Button size="small" title="Undo in the editor brings your text back" onclick={() => buffer.discard()}>
        {deleted ? 'Leave it deleted' : 'Use the other'}
      </Button>
      {#if !deleted}<Button kind="primary" size="small" onclick={() => buffer.keepBoth()}>
          Keep both
        </Button>{/if}
    {/snippet}
  </Notice>
  {#if !deleted}
    <div class="card">
      {#if patch === undefined}<pre class="verbatim">{theirs.content}</pre>{:else}<Diff {patch} />{/if}
    </div>
  {/if}
</section>

<style>
  section {
    --diff-height: 22vh;
    gap: 8px;
  }
  pre {
    max-height: var(--diff-height);
  }
</style>
