<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Trash from '@lucide/svelte/icons/trash';
  import { SvelteMap } from 'svelte/reactivity';
  import Badge from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Notice from '../components/Notice.svelte';
  import Section from '../components/Section.svelte';
  import { call, messageOf, worded } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import AddMcpServer from './AddMcpServer.svelte';

  const list = new Query(() => call('mcp.list', {}), ['config.changed']);
  const checks = new SvelteMap<string, { busy?: boolean; tools?: string[]; error?: string }>();
  let isAdding = $state(false);
  let removing = $state<string>();

  async function check(name: string) {
    checks.set(name, { busy: true });
    try {
      checks.set(name, { tools: (await call('mcp.check', { name })).tools.map((tool) => tool.name) });
    } catch (error) {
      checks.set(name, { error: messageOf(error) });
    }
  }

  async function remove(name: string) {
    await call('mcp.remove', { name });
    checks.delete(name);
    await list.refresh();
  }
</script>

<Section title="Connected apps">
  <Loaded query={list}>
    {#snippet children({ servers })}
      <ul class="card rows">
        {#each servers as { name, target, trust, enabled } (name)}
          {const checked = $derived(checks.get(name))}
          <li class="stack" aria-label={name}>
            <div class="row">
              <div class="grow">
                <p class="row">
                  <strong>{name}</strong>
                  {#if !enabled}<Badge>Off</Badge>{:else if trust}<Badge tone="warning">
                      Never asks
                    </Badge>{/if}
                </p>
                <code class="small muted">{target}</code>
              </div>
              <Button size="small" busy={checked?.busy} disabled={!enabled} onclick={() => check(name)}>
                Try it
              </Button>
              <Button
                kind="quiet"
                size="small"
                icon={Trash}
                label="Remove"
                onclick={() => (removing = name)}
              />
            </div>
            {#if checked?.error}
              <Notice tone="danger" title="It does not work yet">{worded(checked.error)}</Notice>
            {:else if checked?.tools}
              <Notice tone="good" title="It works">Its tools: {checked.tools.join(', ') || 'none'}</Notice>
            {/if}
          </li>
        {:else}
          <li class="muted">
            None yet. An app that offers an “MCP server” can give your agent more tools, such as your
            calendar.
          </li>
        {/each}
      </ul>
    {/snippet}
  </Loaded>
  <div><Button icon={Plus} onclick={() => (isAdding = true)}>Connect an app</Button></div>
</Section>

{#if isAdding}
  <AddMcpServer
    onadded={(name) => (void list.refresh(), void check(name))}
    onclose={() => (isAdding = false)}
  />
{:else if removing}
  {const name = $derived(removing)}
  <Confirm
    title="Remove {name}?"
    verb="Remove"
    danger
    onconfirm={() => remove(name)}
    onclose={() => (removing = undefined)}
  >
    <p>Your agent loses its tools, and the keys that you gave for it are deleted.</p>
  </Confirm>
{/if}

<style>
  li {
    padding: 12px 16px;
    overflow-wrap: anywhere;
  }
</style>
