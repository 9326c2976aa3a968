<script lang="ts">
  import { currentAvatar } from './avatar-picture.svelte.ts';
  import Mark from './Mark.svelte';

  interface Props {
    emoji: string | undefined;
    size: number;
    /** In place of the current agent's. */
    picture?: { url: string | undefined };
  }
  const { emoji, size, picture = currentAvatar }: Props = $props();
  // The field is free text, and only its first character fits.
  const symbol = $derived([...new Intl.Segmenter().segment(emoji?.trim() ?? '')][0]?.segment);
</script>

{#if picture.url}
  <img src={picture.url} alt="" style:--size="{size}px" />
{:else if symbol}
  <span style:--size="{size}px" aria-hidden="true">{symbol}</span>
{:else}
  <Mark {size} />
{/if}

<style>
  span,
  img {
    display: grid;
    flex: none;
    place-content: center;
    width: var(--size);
    height: var(--size);
    border-radius: 28%;
    background: var(--accent-soft);
    font-size: calc(var(--size) * 0.55);
    line-height: 1;
    object-fit: cover;
  }
</style>
