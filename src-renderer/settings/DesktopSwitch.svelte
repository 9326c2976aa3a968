<script lang="ts">
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';

  const words = {
    openAtLogin: [
      'Open Apus when I log in',
      'It starts in the tray, so schedules and Telegram keep working.',
    ],
    notifications: ['Notify me', 'When your agent has news or needs you, and you are not looking at Apus.'],
  };
  const { name }: { name: keyof typeof words } = $props();
  const [label, meaning] = $derived(words[name]);
  const key = $derived(`desktop.${name}`);
  const setting = new Query(() => call('config.get', { key }), ['config.changed']);
  const action = new Action();
  const error = $derived(action.error ?? setting.error);
  // It moves at once, and moves back if saving fails.
  let isOn = $derived(setting.value?.value === true);

  function set(value: boolean) {
    isOn = value;
    void action.run(() => call('config.set', { key, value }).finally(setting.refresh));
  }
</script>

<div class="card stack">
  <label class="row">
    <span class="grow"><strong>{label}</strong><span class="muted">{meaning}</span></span>
    <input type="checkbox" role="switch" disabled={!setting.value} bind:checked={() => isOn, set} />
  </label>
  {#if error}<Notice tone="danger">{error}</Notice>{/if}
</div>

<style>
  .card {
    padding: 12px 16px;
  }
  label {
    gap: 16px;
    cursor: pointer;
  }
  .grow {
    display: grid;
  }
  input {
    width: 36px;
    height: 20px;
    margin: 0;
    border-radius: 10px;
    appearance: none;
    background: radial-gradient(circle, var(--on-accent) 7.5px, transparent 8.5px) 0 / 20px no-repeat
      var(--muted);
    cursor: inherit;
    transition: background var(--quick);
  }
  input:checked {
    background-color: var(--accent);
    background-position: 100%;
  }
</style>
