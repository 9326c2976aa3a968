<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { onDestroy } from 'svelte';
  import type { Output } from '../../src-main/contract/procedures.ts';
  import { Remembered } from '../lib/remembered.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import Detour from './Detour.svelte';
  import Frame from './Frame.svelte';
  import MeetingStep from './MeetingStep.svelte';
  import ModelStep from './ModelStep.svelte';
  import { firstStep, stepIds, steps, type StepId } from './steps.ts';
  import WelcomeStep from './WelcomeStep.svelte';

  const words: Record<StepId, { title: string; intro: string }> = {
    welcome: {
      title: 'Welcome to Apus',
      intro: 'Your own AI agent, with a mind that you can read and change.',
    },
    model: {
      title: 'Connect an AI model',
      intro: 'Paste a key from an AI provider, or use a model on your own computer.',
    },
    meeting: {
      title: 'Meet your agent',
      intro: 'Give it a name and a character. You can change all of this later.',
    },
  };

  const left = new Remembered<StepId | undefined>([agent.workspace, 'first-run-step'], undefined);
  // That was an earlier agent's meeting, in the same folder.
  if (left.value === 'meeting' && agent.status?.stage === 'new') left.value = undefined;
  const first = agent.status ? firstStep(agent.status, agent.all.length < 2) : 'welcome';
  const step = $derived(left.value ?? first);
  const at = $derived(stepIds.indexOf(step));
  let connected = $state.raw<Output<'models.connect'>>();

  onDestroy(() => (navigation.detour = undefined));

  function meet(result: typeof connected) {
    connected = result;
    left.value = 'meeting';
  }
</script>

{#if navigation.detour}<Detour id={navigation.detour} />{:else}
  <Frame {...words[step]} wide={step === 'meeting'}>
    {#snippet progress()}
      <ol class="row" aria-label="Steps">
        {#each stepIds as id, index (id)}
          <li class="row">
            <button
              type="button"
              class="row"
              aria-current={index === at && 'step'}
              disabled={index >= at}
              onclick={() => (left.value = id)}
            >
              <span class="number" aria-hidden="true">
                {#if index < at}<Check size={12} />{:else}{index + 1}{/if}
              </span>
              {steps[id]}
            </button>
          </li>
        {/each}
      </ol>
    {/snippet}
    {#if step === 'welcome'}
      <WelcomeStep onnext={() => (left.value = agent.status?.model ? 'meeting' : 'model')} />
    {:else if step === 'model'}
      <ModelStep onnext={meet} />
    {:else}
      <MeetingStep {connected} />
    {/if}
  </Frame>
{/if}

<style>
  li + li::before {
    width: 24px;
    border-top: 1px solid var(--line-strong);
    content: '';
  }
  button {
    gap: 6px;
    border-radius: var(--radius-small);
    color: var(--muted);
  }
  .number {
    display: grid;
    place-content: center;
    width: 20px;
    height: 20px;
    border-radius: 50%;
    background: var(--selected);
    font-size: 11px;
  }
  [aria-current='step'] {
    color: var(--text);
    font-weight: 500;
  }
  [aria-current='step'] .number {
    background: var(--accent);
    color: var(--on-accent);
  }
</style>
