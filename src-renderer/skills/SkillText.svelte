<!-- As written and not as Markdown, which could hide some of what the agent is told. -->
<script lang="ts">
  import type { Skill } from '../../src-main/contract/skills.ts';
  import Dialog from '../components/Dialog.svelte';
  import Loaded from '../components/Loaded.svelte';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';

  const { skill, onclose }: { skill: Skill; onclose: () => void } = $props();
  const query = new Query(() => call('skills.read', { agentId: agent.id, name: skill.path }));
</script>

<Dialog title="What {skill.name} tells your agent" wide {onclose}>
  <Loaded {query}>
    {#snippet children({ text })}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (It scrolls, which takes the keyboard's focus.) -->
      <pre class="verbatim" tabindex="0">{text}</pre>
    {/snippet}
  </Loaded>
</Dialog>

<style>
  pre {
    border-radius: var(--radius);
  }
</style>
