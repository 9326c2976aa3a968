<!-- A path that is typed, or picked in the system's own chooser. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { PathChoice } from '../../src-main/contract/bridge.ts';
  import Button from '../components/Button.svelte';
  import Field from '../components/Field.svelte';
  import { inApp } from '../lib/api.ts';

  interface Props {
    placeholder?: string;
    pattern?: string;
    label: string;
    kind: PathChoice;
    value: string;
    hint?: Snippet;
    onchoose?: (path: string) => void;
  }
  let { label, kind, value = $bindable(), hint, onchoose, ...rest }: Props = $props();

  async function choose() {
    const path = await window.apus.choosePath(kind, value);
    if (!path) return;
    value = path;
    onchoose?.(path);
  }
</script>

<Field {label} {hint} required {...rest} bind:value>
  {#snippet beside()}{#if inApp}<Button onclick={choose}>Choose…</Button>{/if}{/snippet}
</Field>
