<script lang="ts" module>
  export type BadgeTone = 'neutral' | 'accent' | 'good' | 'warning' | 'danger';
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';

  const { tone = 'neutral', children }: { tone?: BadgeTone; children: Snippet } = $props();
</script>

<span class={tone}>{@render children()}</span>

<style>
  span {
    --tone: var(--muted);
    flex: none;
    padding: 1px 8px;
    border-radius: var(--radius);
    /* Opaque, so that its text stays readable on a selected row. */
    background: color-mix(in srgb, var(--tone) 9%, var(--surface));
    color: var(--tone);
    font-size: var(--text-small);
    font-weight: 500;
    white-space: nowrap;
  }
  .accent {
    --tone: var(--accent-text);
  }
  .good {
    --tone: var(--good);
  }
  .warning {
    --tone: var(--warning);
    background: color-mix(in srgb, #f5a523 14%, var(--surface));
  }
  .danger {
    --tone: var(--danger);
  }
</style>
