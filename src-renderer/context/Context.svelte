<script lang="ts">
  import type { Audience } from '../../src-main/contract/common.ts';
  import Loaded from '../components/Loaded.svelte';
  import Page from '../components/Page.svelte';
  import Receipt from '../components/Receipt.svelte';
  import Segments from '../components/Segments.svelte';
  import { audienceOptions, audiences } from './audiences.ts';
  import { currentContext } from './current-context.ts';

  let audience = $state<Audience>('main');
  const context = currentContext(() => ({ audience }));
</script>

<Page
  title="What your agent sees"
  intro="What a new conversation would start with now, and what would be left out."
>
  <div class="stack">
    <Segments label="Audience" options={audienceOptions} bind:value={audience} />
    <p class="muted">{audiences[audience].detail}</p>
  </div>
  <Loaded query={context}>
    {#snippet children(receipt)}<Receipt {receipt} isCurrent />{/snippet}
  </Loaded>
</Page>
