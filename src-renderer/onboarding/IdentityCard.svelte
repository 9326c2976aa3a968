<script lang="ts">
  import Clock from '@lucide/svelte/icons/clock';
  import type { RitualAnswers } from '../../src-main/contract/agents.ts';
  import Avatar from '../components/Avatar.svelte';
  import { timeOfDay } from '../lib/format.ts';
  import { nowMs } from '../state/clock.ts';

  const { answers }: { answers: RitualAnswers } = $props();
  const name = $derived(answers.name.trim());
  const userName = $derived(answers.userName.trim());

  const localTime = $derived(timeOfDay(nowMs(), answers.timezone));
</script>

<section class="card" aria-label="Identity card">
  {#key answers.emoji}<div class="face"><Avatar emoji={answers.emoji} size={56} /></div>{/key}
  <h2 class={{ muted: !name }}>{name || 'No name yet'}</h2>
  <p class="muted">{answers.vibe.trim() || 'Its character goes here'}</p>
  <p class="greeting">Hello{userName && `, ${userName}`}. {name ? `I’m ${name}.` : 'Who am I?'}</p>
  <p class="row small muted">
    <Clock size={13} />It’s {localTime} where you are
  </p>
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    flex: none;
    padding: 14px 16px 12px;
    border-radius: var(--radius-large);
    background: linear-gradient(var(--accent-soft), transparent 60%) var(--raised);
    box-shadow: var(--shadow-low);
    overflow-wrap: anywhere;
    text-align: center;
  }
  .face {
    display: flex;
    animation: land 380ms cubic-bezier(0.3, 1.6, 0.6, 1);
  }
  h2 {
    margin-top: 4px;
    font-size: var(--text-title);
    letter-spacing: -0.015em;
  }
  .greeting {
    margin: 10px 0 8px;
    padding: 6px 12px;
    border-radius: var(--radius-large) var(--radius-large) var(--radius-large) 4px;
    background: var(--selected);
    font-size: var(--text-reading);
  }
  .row {
    gap: 6px;
  }
  @keyframes land {
    from {
      rotate: -10deg;
      scale: 0.7;
    }
  }
</style>
