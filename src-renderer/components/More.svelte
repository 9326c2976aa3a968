<!-- The end of a list that has more. It asks for that by itself on coming into view. -->
<script lang="ts">
  import { nearView } from '../lib/near-view.ts';
  import Button from './Button.svelte';

  /** `shown` is the list's length: when it has grown, the view is looked at again. */
  const { label, shown, onmore }: { label: string; shown: number; onmore: () => void } = $props();
  const length = $derived(shown);
</script>

{#key length}
  <div {@attach nearView((isNear) => isNear && onmore())}>
    <Button kind="quiet" onclick={onmore}>{label}</Button>
  </div>
{/key}

<style>
  div {
    text-align: center;
  }
</style>
