<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import Button from '../components/Button.svelte';

  const { text, ...rest }: { icon: LucideIcon; text: string; title: string; onclick: () => void } = $props();
</script>

<Button kind="quiet" size="small" aria-haspopup="dialog" {...rest}>
  <span class="small truncate">{text}</span>
</Button>

<style>
  span {
    max-width: clamp(150px, 16vw, 220px);
  }
</style>
