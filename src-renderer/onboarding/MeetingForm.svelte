<script lang="ts">
  import type { RitualAnswers } from '../../src-main/contract/agents.ts';
  import Chips from '../components/Chips.svelte';
  import Field from '../components/Field.svelte';
  import TimeZoneChoice from '../settings/TimeZoneChoice.svelte';

  let { answers = $bindable() }: { answers: RitualAnswers } = $props();

  const vibes = ['Warm and curious', 'Calm and precise', 'Dry and direct', 'Playful'];
  const emojis = ['🐦', '🦉', '🦊', '🐙', '🌿', '🌙', '✨', '🧭'];
</script>

<div class="questions stack">
  <Field
    label="Agent’s name"
    required
    maxlength={60}
    placeholder="What will you call it?"
    bind:value={answers.name}
  />
  <Field
    label="Vibe"
    required
    maxlength={200}
    placeholder="How should it come across?"
    bind:value={answers.vibe}
  >
    {#snippet hint()}<Chips label="Suggested vibes" options={vibes} bind:value={answers.vibe} />{/snippet}
  </Field>
  <div class="emoji">
    <Field label="Emoji" required maxlength={24} bind:value={answers.emoji} />
    <Chips
      label="Suggested emoji"
      options={emojis}
      bind:value={answers.emoji}
      --chip-size="17px"
      --chip-padding="3px 6px"
    />
  </div>
  <div class="pair">
    <Field
      label="Your name"
      required
      maxlength={100}
      placeholder="What should it call you?"
      bind:value={answers.userName}
    />
    <TimeZoneChoice bind:value={answers.timezone} />
  </div>
</div>

<style>
  .questions {
    gap: 16px;
  }
  .emoji {
    display: grid;
    grid-template-columns: 64px 1fr;
    align-items: end;
    gap: 12px;
  }
  .emoji :global(input) {
    font-size: 17px;
    text-align: center;
  }
  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    align-items: end;
    gap: 12px;
  }
</style>
