<script lang="ts" module>
  import type { ComponentProps } from 'svelte';
  import type EditorComponent from './Editor.svelte';

  /** Kept, so that only the first file waits. */
  let loaded: { default: typeof EditorComponent } | undefined;
  const load = () => loaded ?? import('./Editor.svelte').then((module) => (loaded = module));
</script>

<script lang="ts">
  import Loading from '../components/Loading.svelte';
  import Notice from '../components/Notice.svelte';
  import { messageOf } from '../lib/api.ts';

  const props: ComponentProps<typeof EditorComponent> = $props();
</script>

{#await load()}
  <Loading label="Opening the editor" />
{:then { default: Editor }}
  <Editor {...props} />
{:catch error}
  <Notice tone="danger" title="The editor could not be opened">{messageOf(error)}</Notice>
{/await}
