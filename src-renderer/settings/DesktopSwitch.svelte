<script lang="ts">
  import Notice from '../components/Notice.svelte';
  import Switch from '../components/Switch.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';

  const words = {
    openAtLogin: [
      'Open Apus when I log in',
      'It starts in the tray, so schedules and Telegram keep working.',
    ],
    notifications: ['Notify me', 'When your agent has news or needs you, and you are not looking at Apus.'],
  } as const;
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

<Switch {label} {isOn} disabled={!setting.value} onchange={set}>
  {#snippet about()}{meaning}{/snippet}
  {#if error}<Notice tone="danger">{error}</Notice>{/if}
</Switch>
