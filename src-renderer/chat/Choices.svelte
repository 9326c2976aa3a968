<!-- The model and the persona of one conversation. -->
<script lang="ts">
  import Cpu from '@lucide/svelte/icons/cpu';
  import Drama from '@lucide/svelte/icons/drama';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import ChoiceButton from './ChoiceButton.svelte';
  import ChoiceDialog from './ChoiceDialog.svelte';
  import { modelOptions, personaOptions, personaTitle, shortModel } from './options.ts';

  const { sessionKey }: { sessionKey: string } = $props();
  const now = new Query(
    () => call('sessions.choices', { agentId: agent.id, sessionKey }),
    ['config.changed'],
  );
  let choosing = $state<'model' | 'persona'>();
  const onclose = () => (choosing = undefined);

  async function choose(wish: { model?: string | null; persona?: string | null }) {
    now.value = await call('sessions.choose', { agentId: agent.id, sessionKey, ...wish });
  }
</script>

{#if now.value}
  {const { chosen, usual } = $derived(now.value)}
  {const model = $derived(chosen.model ?? usual.model)}
  <span class="grow"></span>
  <ChoiceButton
    icon={Drama}
    title="Choose a persona"
    text={personaTitle(chosen.persona ?? usual.persona)}
    onclick={() => (choosing = 'persona')}
  />
  {#if model}<ChoiceButton
      icon={Cpu}
      title="Choose a model"
      text={shortModel(model)}
      onclick={() => (choosing = 'model')}
    />{/if}
  {#if choosing === 'model'}
    <ChoiceDialog
      title="Model for this conversation"
      intro="The model that you choose is sent the whole conversation, from your next message on."
      chosen={chosen.model}
      load={() => modelOptions(agent.id, usual.model)}
      onchoose={(name) => choose({ model: name })}
      {onclose}
    />
  {:else if choosing === 'persona'}
    <ChoiceDialog
      title="Persona for this conversation"
      intro="A persona changes your agent’s manner. What it knows and values stays the same."
      chosen={chosen.persona}
      load={() => personaOptions(agent.id, usual.persona)}
      onchoose={(name) => choose({ persona: name })}
      {onclose}
    />
  {/if}
{/if}
