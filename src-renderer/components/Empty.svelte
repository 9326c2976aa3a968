<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';

  const {
    icon: Icon,
    title,
    children,
    action,
  }: { icon: LucideIcon; title: string; children: Snippet; action?: Snippet } = $props();
</script>

<div class="empty muted">
  <Icon size={22} />
  <strong>{title}</strong>
  <p>{@render children()}</p>
  {#if action}<div class="action">{@render action()}</div>{/if}
</div>

<style>
  .empty {
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 2px;
    height: 100%;
    padding: 32px 24px;
    text-align: center;
  }
  strong {
    margin-top: 8px;
    color: var(--text);
  }
  .action {
    margin-top: 10px;
  }
  p {
    max-width: 360px;
    overflow-wrap: anywhere;
    text-wrap: balance;
  }
</style>
