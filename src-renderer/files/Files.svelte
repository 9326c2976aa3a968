<script lang="ts">
  import Braces from '@lucide/svelte/icons/braces';
  import FileText from '@lucide/svelte/icons/file-text';
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { onMount, untrack } from 'svelte';
  import type { Audience } from '../../src-main/contract/common.ts';
  import type { FileEntry } from '../../src-main/contract/files.ts';
  import Button from '../components/Button.svelte';
  import Empty from '../components/Empty.svelte';
  import Loaded from '../components/Loaded.svelte';
  import Loading from '../components/Loading.svelte';
  import SplitView from '../components/SplitView.svelte';
  import { currentContext } from '../context/current-context.ts';
  import ConfigEditor from '../doctor/ConfigEditor.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import CloseDialog from './CloseDialog.svelte';
  import type { Place } from './editable.ts';
  import type { FileBuffer } from './file-buffer.svelte.ts';
  import FileDialogs, { type Done, type FileRequest } from './FileDialogs.svelte';
  import FileTree from './FileTree.svelte';
  import FileView from './FileView.svelte';
  import SearchBox from './SearchBox.svelte';
  import SearchResults from './SearchResults.svelte';
  import { shortcuts } from './shortcuts.ts';
  import { tabsOf, type Tabs } from './tabs.svelte.ts';
  import TabStrip from './TabStrip.svelte';

  const panelId = $props.id();
  let tabs = $state.raw<Tabs>();
  let audience = $state<Audience>('main');
  let query = $state('');
  let matchCase = $state(false);
  let searchBox = $state<SearchBox>();
  /** The current file takes it and clears it. */
  let place = $state.raw<Place>();
  let request = $state.raw<FileRequest>();
  let closing = $state.raw<FileBuffer>();
  let done = $state.raw<Done>();
  let isConfigOpen = $state(false);
  const undoing = new Action();
  const listing = new Query(listFiles, ['files.changed']);
  const context = currentContext(() => ({ audience }));

  const buffer = $derived(tabs?.current);
  const unsaved = $derived(tabs?.unsaved ?? []);
  const listed = $derived(listing.value?.files ?? []);

  /** Most changes add and remove no file, and then the tree need not be built again. */
  async function listFiles(): Promise<{ files: FileEntry[] }> {
    const { files } = await call('agents.files.list', { agentId: agent.id });
    const isSame = ({ path, exists }: FileEntry, at: number) =>
      path === listed[at]?.path && exists === listed[at].exists;
    return { files: files.length === listed.length && files.every(isSame) ? listed : files };
  }

  function open(path: string, wanted?: Place) {
    // The tree can be up before the unsaved drafts have been read.
    if (!tabs) return navigation.openFile({ path });
    // Another screen may spell it in another letter case, and a file must not get two tabs.
    const known =
      listed.find((file) => file.path === path) ??
      listed.find((file) => file.path.toLowerCase() === path.toLowerCase());
    tabs.open(known?.path ?? path);
    place = wanted;
  }

  onMount(async () => (tabs = await tabsOf(agent.id, agent.workspace)));

  $effect(() => {
    const wanted = navigation.wantedFile;
    if (!wanted || !tabs || !(listing.value || listing.error)) return;
    navigation.wantedFile = undefined;
    untrack(() => open(wanted.path, { line: wanted.line }));
  });

  function close(closed: FileBuffer | undefined) {
    if (closed?.dirty) closing = closed;
    else if (closed) tabs?.close(closed);
  }

  function switchTab(by: number) {
    tabs?.step(by);
    place = {};
  }

  async function report(latest: Done | undefined) {
    await listing.refresh();
    undoing.error = undefined;
    done = latest;
  }

  const onkeydowncapture = shortcuts({
    'shift+f': () => searchBox?.focus(),
    n: () => (request = { kind: 'create', path: '' }),
    w: () => close(buffer),
    tab: () => switchTab(1),
    'shift+tab': () => switchTab(-1),
    pagedown: () => switchTab(1),
    pageup: () => switchTab(-1),
  });
</script>

<svelte:window {onkeydowncapture} />

<SplitView title="Files">
  {#snippet action()}
    <Button
      kind="quiet"
      icon={Plus}
      label="New file"
      onclick={() => (request = { kind: 'create', path: '' })}
    />
  {/snippet}
  {#snippet pane()}
    <SearchBox bind:this={searchBox} bind:query bind:matchCase>
      <Loaded query={listing}>
        {#if query.trim()}
          <SearchResults {query} {matchCase} files={listed} {unsaved} onopen={open} />
        {:else}
          <FileTree
            files={listed}
            current={buffer?.path}
            unsaved={unsaved.map(({ path }) => path)}
            receipt={context.value?.files ?? []}
            fadesUnsent={(context.value?.audience ?? 'main') !== 'main'}
            onopen={(path, takeFocus) => open(path, takeFocus ? {} : undefined)}
            onask={(asked) => (request = asked)}
          />
        {/if}
      </Loaded>
    </SearchBox>
    {#if done}
      <div class="done row small" role="status">
        <span class="grow">
          {undoing.error ?? done.message}
        </span>
        <Button
          size="small"
          busy={undoing.busy}
          onclick={() => undoing.run(async () => (await done?.undo(), report(undefined)))}
        >
          Undo
        </Button>
        <Button kind="quiet" size="small" icon={X} label="Dismiss" onclick={() => (done = undefined)} />
      </div>
    {/if}
    <button
      type="button"
      class="config row small muted"
      title="Every setting, as text"
      onclick={() => (isConfigOpen = true)}
    >
      <Braces size={13} />
      <span class="truncate">Open the settings file</span>
    </button>
  {/snippet}
  {#if !tabs}
    <Loading />
  {:else if buffer}
    <header class="row">
      <TabStrip {tabs} {panelId} onclose={close} />
      <Button
        kind={buffer.dirty ? 'primary' : 'plain'}
        disabled={!buffer.loaded || !!buffer.newer || (!buffer.dirty && buffer.exists)}
        onclick={() => buffer.save()}
      >
        Save
      </Button>
    </header>
    <div id={panelId} class="panel" role="tabpanel" aria-label={buffer.path}>
      {#key buffer}
        <FileView
          {buffer}
          purpose={listed.find(({ path }) => path === buffer.path)?.purpose}
          bind:place
          bind:audience
          onask={(asked) => (request = asked)}
        />
      {/key}
    </div>
  {:else}
    <Empty icon={FileText} title="No file is open">Choose one on the left, or make a new one with +.</Empty>
  {/if}
</SplitView>

{#if request && tabs}
  <FileDialogs
    {request}
    {tabs}
    files={listed}
    oncreated={async (path) => (await listing.refresh(), open(path, {}))}
    ondone={report}
    onclose={() => (request = undefined)}
  />
{/if}
{#if closing && tabs}<CloseDialog buffer={closing} {tabs} onclose={() => (closing = undefined)} />{/if}
{#if isConfigOpen}<ConfigEditor onclose={() => (isConfigOpen = false)} />{/if}

<style>
  header {
    flex: none;
    height: var(--bar-height);
    padding: 0 10px;
    border-bottom: 1px solid var(--line);
  }
  .panel {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  .done {
    gap: 2px;
    margin: 6px;
    padding: 4px 4px 4px 10px;
    border-radius: var(--radius);
    background: var(--selected);
    overflow-wrap: anywhere;
    animation: appear var(--quick);
  }
  .config {
    flex: none;
    gap: 6px;
    height: 34px;
    padding: 0 16px;
    border-top: 1px solid var(--line);
    outline-offset: -2px;
  }
  .config:hover {
    color: var(--text);
  }
</style>
