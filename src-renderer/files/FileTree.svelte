<!-- Only the rows in sight are drawn, so ten thousand files cost no more than thirty. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { ReceiptFile } from '../../src-main/contract/context.ts';
  import type { FileEntry } from '../../src-main/contract/files.ts';
  import type { FileRequest } from './FileDialogs.svelte';
  import RowMenu from './RowMenu.svelte';
  import TreeItem from './TreeItem.svelte';
  import { TreeState } from './tree-state.svelte.ts';
  import { folderOf, isWithin, nameOf, type TreeNode } from './tree.ts';

  interface Props {
    files: FileEntry[];
    current: string | undefined;
    unsaved: string[];
    /** What the chosen audience gets. With `fadesUnsent`, all else is faded. */
    receipt: ReceiptFile[];
    fadesUnsent: boolean;
    onopen: (path: string, takeFocus: boolean) => void;
    onask: (request: FileRequest) => void;
  }
  const { files, current, unsaved, receipt, fadesUnsent, onopen, onask }: Props = $props();
  const ROW_PX = 28;
  const PURPOSE_PX = 18;
  const MARGIN_PX = 200;
  const id = $props.id();
  const tree = new TreeState(() => files);
  let element: HTMLElement;
  let scrollTop = $state(0);
  let height = $state(0);
  let menu = $state.raw<{ node: TreeNode; x: number; y: number }>();
  let dragged: TreeNode | undefined;
  let dropFolder = $state<string>();

  const tops = $derived.by(() => {
    let top = 0;
    return [0, ...tree.rows.map(({ node }) => (top += ROW_PX + (node.purpose ? PURPOSE_PX : 0)))];
  });
  const topOf = (index: number) => tops[index] ?? 0;
  // The cursor's row is always there, for a screen reader to read.
  const shown = $derived(
    tree.rows.flatMap((row, index) =>
      index === tree.cursor ||
      (topOf(index) > scrollTop - MARGIN_PX && topOf(index) < scrollTop + height + MARGIN_PX)
        ? { row, index }
        : [],
    ),
  );

  function showCursor() {
    const [top, bottom] = [topOf(tree.cursor), topOf(tree.cursor + 1)];
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, bottom - element.clientHeight));
  }

  $effect(() => {
    if (current === undefined) return;
    untrack(() => tree.reveal(current));
    const frame = requestAnimationFrame(showCursor);
    return () => cancelAnimationFrame(frame);
  });

  function activate(node: TreeNode, takeFocus: boolean) {
    tree.cursorPath = node.path;
    if (node.children) tree.toggle(node.path);
    else onopen(node.path, takeFocus);
  }

  function ask(kind: 'rename' | 'delete', { path, exists, children, fileCount }: TreeNode) {
    if (exists) onask({ kind, path, fileCount: children && fileCount });
  }

  function onkeydown(event: KeyboardEvent) {
    const node = tree.rows[tree.cursor]?.node;
    const { key, ctrlKey, metaKey, altKey } = event;
    if (!node) return;
    if (key === 'Delete' || (key === 'Backspace' && metaKey)) ask('delete', node);
    else if (ctrlKey || metaKey || altKey) return;
    else if (key === 'Enter' || key === ' ') activate(node, key === 'Enter');
    else if (key === 'F2') ask('rename', node);
    else if (tree.press(event)) showCursor();
    else return;
    event.preventDefault();
  }

  function openMenu(event: MouseEvent, node: TreeNode | undefined) {
    event.preventDefault();
    event.stopPropagation();
    if (!node) return;
    tree.cursorPath = node.path;
    const { left, top } = element.getBoundingClientRect();
    // The menu key names the tree, and no point in it.
    menu =
      event.target === element
        ? { node, x: left + 24, y: top + topOf(tree.cursor + 1) - scrollTop }
        : { node, x: event.clientX, y: event.clientY };
  }

  const folderAt = (node: TreeNode) => (node.children ? node.path : folderOf(node.path));

  function dragOver(event: DragEvent, folder: string) {
    event.stopPropagation();
    const canDrop = dragged && folder !== folderOf(dragged.path) && !isWithin(dragged.path, folder);
    dropFolder = canDrop ? folder : undefined;
    if (canDrop) event.preventDefault();
  }

  function drop() {
    if (!dragged || dropFolder === undefined) return;
    const to = [dropFolder, nameOf(dragged.path)].filter(Boolean).join('/');
    onask({ kind: 'rename', path: dragged.path, fileCount: dragged.children && dragged.fileCount, to });
  }
</script>

<div
  class="tree scrolls"
  role="tree"
  aria-label="Files"
  aria-activedescendant="{id}-{tree.cursor}"
  tabindex="0"
  bind:this={element}
  bind:clientHeight={height}
  onscroll={() => (scrollTop = element.scrollTop)}
  oncontextmenu={(event) => openMenu(event, tree.rows[tree.cursor]?.node)}
  ondragover={(event) => dragOver(event, '')}
  ondrop={drop}
  ondragend={() => (dragged = dropFolder = undefined)}
  {onkeydown}
>
  <div role="none" style:height="{topOf(tree.rows.length) + 8}px">
    {#each shown as { row, index } (row.node.path)}
      {const node = $derived(row.node)}
      {const own = $derived(receipt.filter(({ path }) => isWithin(node.path, path)))}
      <TreeItem
        id="{id}-{index}"
        {row}
        style="top: {topOf(index)}px; height: {topOf(index + 1) - topOf(index) - 1}px"
        isOpen={tree.isOpen(node.path)}
        isCurrent={node.path === current}
        hasCursor={index === tree.cursor}
        isTarget={node.path === dropFolder}
        isUnsaved={unsaved.some((path) => isWithin(node.path, path))}
        isUnsent={fadesUnsent && !own.some(({ chars }) => chars > 0)}
        status={(['blocked', 'truncated'] as const).find((each) => own.some(({ status }) => status === each))}
        onclick={() => activate(node, false)}
        onmenu={(event) => openMenu(event, node)}
        ondragstart={() => (dragged = node)}
        ondragover={(event) => dragOver(event, folderAt(node))}
      />
    {/each}
  </div>
</div>

{#if menu}
  {const { node, x, y } = $derived(menu)}
  <RowMenu
    label={node.path}
    {x}
    {y}
    onclose={() => (menu = undefined)}
    items={[
      { label: 'New file here', run: () => onask({ kind: 'create', path: folderAt(node) }) },
      ...(node.exists
        ? [
            { label: 'Rename or move', key: 'F2', run: () => ask('rename', node) },
            { label: 'Delete', key: 'Del', run: () => ask('delete', node) },
          ]
        : []),
    ]}
  />
{/if}

<style>
  .tree {
    position: relative;
    outline: none;
  }
</style>
