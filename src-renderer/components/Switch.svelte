<!-- A setting that takes effect at once. One that waits for a form's button is a checkbox. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    isOn: boolean;
    disabled?: boolean;
    onchange: (isOn: boolean) => void;
    about: Snippet;
    beside?: Snippet;
    children?: Snippet;
  }
  const { label, isOn, disabled, onchange, about, beside, children }: Props = $props();
  const id = $props.id();
</script>

<div class="card stack" role="group" aria-labelledby="{id}-name">
  <div class="row">
    <div class="grow">
      <label id="{id}-name" for={id}>{label}</label>
      <p id="{id}-about" class="muted">{@render about()}</p>
    </div>
    {@render beside?.()}
    <button
      {id}
      type="button"
      role="switch"
      aria-checked={isOn}
      aria-labelledby="{id}-name"
      aria-describedby="{id}-about"
      {disabled}
      onclick={() => onchange(!isOn)}
    ></button>
  </div>
  {@render children?.()}
</div>

<style>
  .card {
    gap: 10px;
    padding: 12px 16px;
    text-align: left;
  }
  .row {
    gap: 16px;
  }
  label {
    font-weight: 600;
  }
  [role='switch'] {
    flex: none;
    width: 36px;
    height: 20px;
    padding: 2px;
    border-radius: 10px;
    background: var(--muted);
    transition: background var(--quick);
  }
  [role='switch']::before {
    content: '';
    display: block;
    width: 16px;
    height: 16px;
    border-radius: 50%;
    background: var(--on-accent);
    transition: translate var(--quick);
  }
  [aria-checked='true'] {
    background: var(--accent);
  }
  [aria-checked='true']::before {
    translate: 16px;
  }
</style>
