<!-- One open file: its text, and what the agent will get of it. -->
<script lang="ts" module>
  import type { FileBuffer } from './file-buffer.svelte.ts';

  type Mode = 'form' | 'text' | 'preview';
  const modes = new WeakMap<FileBuffer, Mode>();
</script>

<script lang="ts">
  import FileX from '@lucide/svelte/icons/file-x';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import { onMount, untrack } from 'svelte';
  import type { Audience } from '../../src-main/contract/common.ts';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Empty from '../components/Empty.svelte';
  import Loading from '../components/Loading.svelte';
  import Segments from '../components/Segments.svelte';
  import { call, onEvent } from '../lib/api.ts';
  import { agent } from '../state/agent.svelte.ts';
  import DraftProblems from './DraftProblems.svelte';
  import { pauseFor, type Place } from './editable.ts';
  import type { FileRequest } from './FileDialogs.svelte';
  import FileNotices from './FileNotices.svelte';
  import IdentityForm from './IdentityForm.svelte';
  import { Latest } from './latest.svelte.ts';
  import LazyEditor from './LazyEditor.svelte';
  import { marksOf } from './marks.ts';
  import Picture from './Picture.svelte';
  import Preview from './Preview.svelte';
  import { shortcuts } from './shortcuts.ts';
  import StatusBar from './StatusBar.svelte';
  import { isMarkdown, isPicture } from './tree.ts';
  import UntrustedLink from './UntrustedLink.svelte';

  interface Props {
    buffer: FileBuffer;
    purpose: string | undefined;
    place: Place | undefined;
    audience: Audience;
    onask: (request: FileRequest) => void;
  }
  let { buffer: given, purpose, place = $bindable(), audience = $bindable(), onask }: Props = $props();
  // Each file gets a view of its own, and work that ends late must still mean this file.
  const buffer = untrack(() => given);
  const labels = { form: 'Form', text: 'Text', preview: 'Preview' };
  const offered = $derived<Mode[]>(
    /^identity\.md$/i.test(buffer.path)
      ? ['form', 'text', 'preview']
      : isMarkdown(buffer.path)
        ? ['text', 'preview']
        : [],
  );
  let chosen = $state(modes.get(buffer));
  const mode = $derived(offered.find((each) => each === chosen) ?? offered[0] ?? 'text');
  let cursorOffset = $state(0);
  let isDiscarding = $state(false);

  function show(wanted: Mode) {
    modes.set(buffer, (chosen = wanted));
    if (wanted === 'text') place ??= {};
  }
  $effect.pre(() => void (place?.line && untrack(() => show('text'))));

  onMount(() => {
    const refresh = () => void (isPicture(buffer.path) || buffer.refresh());
    refresh();
    // Any change is reason to look: the event may name this file's folder, or spell it in another case.
    return onEvent(({ type }) => void (type === 'files.changed' && refresh()));
  });

  const inspection = new Latest(
    () => (buffer.loaded ? { path: buffer.path, content: buffer.text, audience } : undefined),
    async (input) =>
      input &&
      call('context.ofDraft', {
        agentId: agent.id,
        ...input,
        audience: input.audience === 'main' ? undefined : input.audience,
      }),
    (input): number => (input && inspection.answer?.value ? pauseFor(input.content) : 0),
    ['files.changed', 'config.changed', 'backup.changed'],
  );
  const report = $derived(inspection.error ? undefined : inspection.answer?.value);
  const reportedText = $derived(inspection.answer?.input?.content ?? '');
  const marks = $derived(report && { text: reportedText, marks: marksOf(report) });

  const onkeydowncapture = shortcuts({
    s: () => buffer.save(),
    e: () => show(mode === 'text' ? 'preview' : 'text'),
  });
</script>

<svelte:window {onkeydowncapture} />

<div class="tools row">
  <p class="grow small muted truncate" title={purpose}>{purpose ?? buffer.path}</p>
  {#if buffer.dirty}
    <Button
      kind="quiet"
      size="small"
      icon={Undo2}
      label="Discard changes"
      onclick={() => (isDiscarding = true)}
    />
  {/if}
  {#if buffer.exists || buffer.loadError || isPicture(buffer.path)}
    {const path = $derived(buffer.path)}
    <Button
      kind="quiet"
      size="small"
      icon={Pencil}
      label="Rename file"
      onclick={() => onask({ kind: 'rename', path })}
    />
    <Button
      kind="quiet"
      size="small"
      icon={Trash}
      label="Delete file"
      onclick={() => onask({ kind: 'delete', path })}
    />
  {/if}
  {#if offered.length > 0 && buffer.loaded}
    <Segments
      label="View"
      options={offered.map((value) => ({ value, label: labels[value] }))}
      bind:value={() => mode, show}
    />
  {/if}
</div>

{#if isPicture(buffer.path)}
  <Picture path={buffer.path} />
{:else if buffer.loaded}
  <FileNotices {buffer} />
  <!-- The editor keeps its size under the other views, and with it its cursor and scroll. -->
  <div class="views">
    <div class="view" inert={mode !== 'text'}>
      <LazyEditor
        {buffer}
        {marks}
        place={mode === 'text' ? place : undefined}
        onplaced={() => (place = undefined)}
        oncursor={(offset) => (cursorOffset = offset)}
      />
    </div>
    {#if mode === 'preview'}
      <div class="view"><Preview text={buffer.text} {cursorOffset} /></div>
    {:else if mode === 'form'}
      <div class="view"><IdentityForm {buffer} /></div>
    {/if}
  </div>
  <DraftProblems
    {buffer}
    {report}
    {reportedText}
    error={inspection.error}
    ongo={(line) => (place = { line })}
  />
  <StatusBar {buffer} {report} bind:audience />
{:else if buffer.loadError}
  <Empty icon={FileX} title="This file cannot be opened here">
    {buffer.loadError}
    {#snippet action()}<UntrustedLink path={buffer.path} />{/snippet}
  </Empty>
{:else}
  <Loading />
{/if}

{#if isDiscarding}
  <Confirm
    title="Discard your changes?"
    verb="Discard"
    danger
    onconfirm={async () => buffer.discard()}
    onclose={() => (isDiscarding = false)}
  >
    <p>{buffer.path} will go back to its saved version.</p>
  </Confirm>
{/if}

<style>
  .tools {
    flex: none;
    gap: 2px;
    height: 40px;
    padding: 0 10px 0 20px;
    border-bottom: 1px solid var(--line);
  }
  .tools :global([role='radiogroup']) {
    margin-left: 6px;
    padding: 2px;
    border-radius: 8px;
    font-size: var(--text-small);
  }
  .tools :global([role='radiogroup'] label) {
    padding: 3px 10px;
  }
  .views {
    position: relative;
    flex: 1;
    min-height: 80px;
  }
  .view {
    position: absolute;
    inset: 0;
    display: flex;
    flex-direction: column;
  }
  .view[inert] {
    visibility: hidden;
  }
</style>
