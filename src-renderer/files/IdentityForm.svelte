<!-- IDENTITY.md as a form. It edits the same unsaved text as the editor, a line at a time. -->
<script lang="ts">
  import { parseIdentity, withField, type IdentityField } from '../../src-main/contract/identity-text.ts';
  import { avatarPicture } from '../components/avatar-picture.svelte.ts';
  import Avatar from '../components/Avatar.svelte';
  import Button from '../components/Button.svelte';
  import Field from '../components/Field.svelte';
  import Notice from '../components/Notice.svelte';
  import { applyAccent, isColour } from '../lib/accent.ts';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { agent } from '../state/agent.svelte.ts';
  import type { Editable } from './editable.ts';
  import { squarePicture } from './square-picture.ts';

  const { buffer }: { buffer: Editable } = $props();
  const colours = ['slateblue', 'dodgerblue', 'teal', 'seagreen', 'goldenrod', 'coral', 'crimson', 'orchid'];
  const identity = $derived(parseIdentity(buffer.text));
  const picture = avatarPicture(() => identity.avatar);
  const adding = new Action();
  /** The file keeps no space at the end of a value, but the next word needs the one that was just typed. */
  const typed = $state<Partial<Record<IdentityField, string>>>({});
  let chooser: HTMLInputElement;

  const valueOf = (field: IdentityField) =>
    typed[field]?.trim() === (identity[field] ?? '') ? typed[field] : (identity[field] ?? '');

  function set(field: IdentityField, value: string) {
    typed[field] = value;
    buffer.edit(withField(buffer.text, field, value.trim()));
  }

  // The whole app tries the colour on, for as long as this form shows.
  $effect(() => {
    void agent.status;
    applyAccent(identity.theme);
    return () => applyAccent(agent.status?.identity.theme);
  });

  function addPicture() {
    const [file] = chooser.files ?? [];
    if (!file) return;
    void adding.run(async () => {
      const base64 = await squarePicture(file).finally(() => (chooser.value = ''));
      set('avatar', (await call('agents.files.addAvatar', { agentId: agent.id, base64 })).name);
    });
  }
</script>

{#snippet field(name: IdentityField, label: string, placeholder: string)}
  <Field
    {label}
    {placeholder}
    maxlength={200}
    bind:value={() => valueOf(name), (value) => set(name, value)}
  />
{/snippet}

<section class="scrolls" aria-label="Identity">
  <div class="form">
    <div class="face row">
      <Avatar emoji={identity.emoji} size={64} {picture} />
      <div class="grow">
        <h2 class="truncate">{identity.name ?? 'Your agent'}</h2>
        <div class="buttons row">
          <Button size="small" busy={adding.busy} onclick={() => chooser.click()}>Choose a picture</Button>
          {#if identity.avatar}
            <Button kind="quiet" size="small" onclick={() => set('avatar', '')}>Use the emoji</Button>
          {/if}
        </div>
        <input
          hidden
          type="file"
          accept="image/png,image/jpeg,image/gif,image/webp"
          bind:this={chooser}
          onchange={addPicture}
        />
      </div>
    </div>
    {#if adding.error}<Notice tone="danger">{adding.error}</Notice>{/if}
    <div class="pair">
      {@render field('name', 'Name', 'What you call your agent')}
      {@render field('emoji', 'Emoji', 'Its signature')}
    </div>
    {@render field('role', 'Role', 'Personal assistant')}
    {@render field('vibe', 'Vibe', 'Calm, dry, to the point')}
    <Field
      label="Colour"
      placeholder="teal or #7c5cff"
      maxlength={200}
      bind:value={() => valueOf('theme'), (value) => set('theme', value)}
    >
      {#snippet beside()}
        {#each colours as colour (colour)}
          <button
            type="button"
            class="swatch"
            title={colour}
            aria-label={colour}
            aria-pressed={identity.theme === colour}
            style:--colour={colour}
            onclick={() => set('theme', colour)}
          ></button>
        {/each}
      {/snippet}
      {#snippet hint()}
        {identity.theme && !isColour(identity.theme)
          ? 'That is not a colour, so the app keeps its own.'
          : 'The whole app takes it on, in a shade that is easy to read.'}
      {/snippet}
    </Field>
  </div>
</section>

<style>
  .form {
    display: grid;
    gap: 14px;
    max-width: 560px;
    margin: auto;
    padding: 20px 24px;
  }
  .face {
    gap: 16px;
    min-width: 0;
  }
  h2 {
    font-size: var(--text-title);
  }
  .buttons {
    gap: 4px;
  }
  .pair {
    display: grid;
    grid-template-columns: 1fr 120px;
    gap: 12px;
  }
  .swatch {
    flex: none;
    width: 24px;
    height: 24px;
    border-radius: 50%;
    background: oklch(from var(--colour) 0.56 min(c, 0.19) h);
  }
  .swatch[aria-pressed='true'] {
    box-shadow:
      inset 0 0 0 2px var(--accent-text),
      inset 0 0 0 4px var(--surface);
  }
</style>
