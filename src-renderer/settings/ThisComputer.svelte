<script lang="ts">
  import Loaded from '../components/Loaded.svelte';
  import Notice from '../components/Notice.svelte';
  import Section from '../components/Section.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';

  const choices = [
    [
      'openAtLogin',
      'Open Apus when I log in',
      'It starts in the tray, so schedules and Telegram keep working.',
    ],
    ['notifications', 'Notify me', 'When your agent has news or needs you, and you are not looking at Apus.'],
  ] as const;
  const settings = new Query(
    async () => (await call('config.get', { key: 'desktop' })).value as Record<string, boolean>,
    ['config.changed'],
  );
  const action = new Action();
  const set = (name: string, value: boolean) =>
    action.run(() => call('config.set', { key: `desktop.${name}`, value }).finally(settings.refresh));
</script>

<Section title="This computer">
  <Loaded query={settings}>
    {#snippet children(now)}
      <div class="card rows">
        {#each choices as [name, label, meaning] (name)}
          <label class="row">
            <span class="grow">{label}<span class="small muted">{meaning}</span></span>
            <input
              type="checkbox"
              role="switch"
              checked={now[name]}
              onchange={(event) => set(name, event.currentTarget.checked)}
            />
          </label>
        {/each}
      </div>
    {/snippet}
  </Loaded>
  {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
</Section>

<style>
  label {
    padding: 12px 16px;
  }
  .grow {
    display: grid;
  }
</style>
