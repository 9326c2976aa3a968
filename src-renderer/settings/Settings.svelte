<script lang="ts">
  import Cpu from '@lucide/svelte/icons/cpu';
  import Badge from '../components/Badge.svelte';

  import Page from '../components/Page.svelte';
  import Section from '../components/Section.svelte';
  import { inApp } from '../lib/api.ts';
  import ImportFlow from '../migrate/ImportFlow.svelte';
  import { agent } from '../state/agent.svelte.ts';
  import Agents from './Agents.svelte';
  import MoreTools from './MoreTools.svelte';
  import Personas from './Personas.svelte';
  import Safety from './Safety.svelte';
  import Telegram from './Telegram.svelte';
  import ThisComputer from './ThisComputer.svelte';

  const model = $derived(agent.status?.model);
</script>

<Page title="Settings" intro="Your agent’s model and manner, where its files are, and what it may do.">
  <Section title="Your agent’s model">
    <div class="card rows">
      <p class="line row">
        <Cpu size={16} />
        <span class="grow">{model ?? 'No model is connected yet'}</span>
        {#if model}<Badge tone="good">In use</Badge>{/if}
      </p>
      <div class="form">
        <!-- The form brings the contract's schema library with it, which start-up can do without. -->
        {#await import('../components/ModelForm.svelte') then { default: ModelForm }}<ModelForm />{/await}
      </div>
    </div>
  </Section>
  <Personas />
  <Agents />
  <Telegram />
  <MoreTools />
  <Safety />
  {#if inApp}<ThisComputer />{/if}
  <Section title="Import"><ImportFlow onimported={() => agent.refresh()} /></Section>
</Page>

<style>
  .line {
    padding: 12px 16px;
    overflow-wrap: anywhere;
  }
  .form {
    padding: 16px;
  }
</style>
