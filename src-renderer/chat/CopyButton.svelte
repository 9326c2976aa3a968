<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';
  import Button from '../components/Button.svelte';
  import { Action } from '../lib/action.svelte.ts';

  const { text }: { text: string } = $props();
  const action = new Action();
  let isCopied = $state(false);

  const copy = () => action.run(() => navigator.clipboard.writeText(text).then(() => (isCopied = true)));
</script>

<Button
  kind="quiet"
  size="small"
  icon={isCopied ? Check : Copy}
  label={isCopied ? 'Copied' : 'Copy reply'}
  onclick={copy}
  onblur={() => (isCopied = false)}
/>
{#if action.error}<span role="alert">Not copied. Select the text instead.</span>{/if}
