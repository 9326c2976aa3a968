<!-- Creating, renaming and deleting. -->
<script lang="ts" module>
  export interface FileRequest {
    kind: 'create' | 'rename' | 'delete';
    /** For `create`, the folder. */
    path: string;
    /** Of a folder. */
    fileCount?: number;
    to?: string;
  }

  export interface Done {
    message: string;
    undo: () => Promise<unknown>;
  }
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import type { FileEntry } from '../../src-main/contract/files.ts';
  import Confirm from '../components/Confirm.svelte';
  import Field from '../components/Field.svelte';
  import { call } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { agent } from '../state/agent.svelte.ts';
  import type { Tabs } from './tabs.svelte.ts';
  import { folderOf, nameOf } from './tree.ts';

  interface Props {
    request: FileRequest;
    files: FileEntry[];
    tabs: Tabs;
    oncreated: (path: string) => Promise<void>;
    ondone: (done: Done) => Promise<void>;
    onclose: () => void;
  }
  const props: Props = $props();
  // An undo is called after this dialog, and so its props, have gone.
  const { request, files, tabs, oncreated, ondone, onclose } = untrack(() => ({ ...props }));
  const { kind, path, fileCount, to } = request;
  const isFolder = fileCount !== undefined;
  const purpose = files.find((file) => file.path === path)?.purpose;
  let typed = $state(kind === 'create' ? path && `${path}/` : (to ?? path));

  function wanted(ending: string | undefined): string {
    const name = typed.trim();
    if (!name || (name.endsWith('/') && !isFolder)) throw new Error('Give it a name.');
    return /\.[^/]+$/.test(name) || !ending ? name : name + ending;
  }

  async function create() {
    const name = wanted('.md');
    if (files.some((file) => file.exists && file.path.toLowerCase() === name.toLowerCase()))
      throw new Error(`There is already a file called ${name}. Choose another name.`);
    const file = await call('agents.files.set', { agentId: agent.id, name, content: '', baseHash: null });
    await oncreated(file.name);
  }

  async function rename() {
    const moved = await tabs.move(
      path,
      wanted(isFolder ? undefined : /.(\.[^./]+)$/.exec(nameOf(path))?.[1]),
    );
    if (moved === path) return;
    const message = folderOf(moved) === folderOf(path) ? `Renamed to ${nameOf(moved)}` : `Moved to ${moved}`;
    await ondone({ message, undo: () => tabs.move(moved, path) });
  }

  async function remove() {
    const changeIds = await tabs.delete(path);
    async function undo() {
      for (const id of [...changeIds]) {
        await call('history.undo', { agentId: agent.id, id });
        // So that a second try goes on where this one failed.
        changeIds.shift();
      }
    }
    await ondone({ message: `Deleted ${nameOf(path)}`, undo });
  }

  function selectName({ currentTarget: input }: FocusEvent & { currentTarget: HTMLInputElement }) {
    const start = typed.lastIndexOf('/') + 1;
    const dot = typed.lastIndexOf('.');
    input.setSelectionRange(start, dot > start && !isFolder ? dot : typed.length);
  }
</script>

{#if kind === 'create'}
  <Confirm title="New file" verb="Create" onconfirm={create} {onclose}>
    <Field label="Name" required placeholder="ideas.md" bind:value={typed} onfocus={selectName}>
      {#snippet hint()}To put it in a folder, new or not, write it as notes/ideas.md.{/snippet}
    </Field>
  </Confirm>
{:else if kind === 'rename'}
  <Confirm
    title="{to ? 'Move' : 'Rename'} {nameOf(path)}"
    verb={to ? 'Move' : 'Rename'}
    onconfirm={rename}
    {onclose}
  >
    <Field label={to ? 'Move it to' : 'New name'} required bind:value={typed} onfocus={selectName}>
      {#snippet hint()}
        {#if purpose}
          Your agent knows this file by its name, and will not look for it under another.
        {:else if !to}
          To move it, put a folder in front, as in notes/{nameOf(path)}.
        {/if}
      {/snippet}
    </Field>
  </Confirm>
{:else}
  <Confirm title="Delete {path}?" verb="Delete" danger onconfirm={remove} {onclose}>
    <p>
      {#if fileCount !== undefined}The folder holds {count(fileCount, 'file')}.{/if}
      You can bring it back from Activity{tabs.within(path).some(({ dirty }) => dirty)
        ? ', but without your unsaved changes'
        : ''}.
    </p>
  </Confirm>
{/if}
