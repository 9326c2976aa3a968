<script lang="ts">
  import Lazy from '../components/Lazy.svelte';
  import Page from '../components/Page.svelte';
  import { agent } from '../state/agent.svelte.ts';
  import { sectionIds, sections, settings } from './sections.svelte.ts';

  // Nothing else is of use without a model.
  const first = agent.status?.model ? 'agent' : 'models';
  const section = $derived(settings.section ?? first);
</script>

<div class="settings">
  <nav aria-label="Settings">
    <p class="row"><strong>Settings</strong></p>
    {#each sectionIds as id (id)}
      <button type="button" aria-current={id === section && 'page'} onclick={() => (settings.section = id)}>
        {sections[id].title}
      </button>
    {/each}
  </nav>
  {#key section}
    {const { title, intro, load } = $derived(sections[section])}
    <Page {title} {intro}>
      <Lazy {load} />
    </Page>
  {/key}
</div>

<style>
  .settings {
    display: grid;
    grid-template: 100% / clamp(148px, 16vw, 200px) minmax(0, 1fr);
    height: 100%;
  }
  nav {
    padding: 0 6px;
    border-right: 1px solid var(--line);
  }
  p {
    height: var(--bar-height);
    padding: 0 10px;
  }
  button {
    width: 100%;
    height: 32px;
    margin-bottom: 1px;
    padding: 0 10px;
    border-radius: var(--radius-small);
    font-weight: 500;
  }
  button:hover {
    background: var(--hover);
  }
  button[aria-current='page'] {
    background: var(--accent-soft);
  }
</style>
