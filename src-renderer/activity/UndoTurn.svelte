<!-- Asks before undoing a whole turn, and names every file that it changed. -->
<script lang="ts">
  import Confirm from '../components/Confirm.svelte';
  import Loaded from '../components/Loaded.svelte';
  import { call } from '../lib/api.ts';
  import { count } from '../lib/format.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';

  interface Props {
    turnId: string;
    onundone: () => Promise<unknown>;
    onclose: () => void;
  }
  const { turnId, onundone, onclose }: Props = $props();
  const MAX_NAMED = 8;
  const turn = new Query(() => call('history.list', { agentId: agent.id, turnId, limit: 10_000 }));
  const paths = $derived([...new Set(turn.value?.changes.map(({ path }) => path))]);

  async function undo() {
    await call('history.undoTurn', { agentId: agent.id, turnId });
    await onundone();
  }
</script>

<Confirm title="Undo all that {agent.name} changed here?" verb="Undo all of it" onconfirm={undo} {onclose}>
  <Loaded query={turn}>
    <p>
      This takes back its changes to <strong>{paths.slice(0, MAX_NAMED).join(', ')}</strong>{paths.length >
      MAX_NAMED
        ? ` and ${count(paths.length - MAX_NAMED, 'more file')}`
        : ''}. Changes made since are kept.
    </p>
  </Loaded>
  <p class="muted">Anything it did outside the workspace, such as sending a message, cannot be undone.</p>
</Confirm>
