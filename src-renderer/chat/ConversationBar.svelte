<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { Session } from '../../src-main/contract/chat.ts';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import Field from '../components/Field.svelte';
  import { call } from '../lib/api.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { closeConversation } from './conversations.ts';

  interface Props {
    session: Session;
    onrenamed: () => Promise<void>;
    ondeleted: () => Promise<void>;
  }
  const { session, onrenamed, ondeleted }: Props = $props();
  let asking = $state<'rename' | 'delete'>();
  let title = $state('');
  const onclose = () => (asking = undefined);

  function startRenaming() {
    title = session.title;
    asking = 'rename';
  }

  async function rename() {
    await call('sessions.rename', { agentId: agent.id, sessionKey: session.key, title });
    await onrenamed();
  }

  async function remove() {
    await call('sessions.delete', { agentId: agent.id, sessionKey: session.key });
    closeConversation(agent.id, agent.workspace, session.key);
    await ondeleted();
  }
</script>

<header class="bar row">
  <h2 class="grow truncate">{session.title}</h2>
  <Button kind="quiet" icon={Pencil} label="Rename conversation" onclick={startRenaming} />
  <Button kind="quiet" icon={Trash} label="Delete conversation" onclick={() => (asking = 'delete')} />
</header>
{#if asking === 'rename'}
  <Confirm title="Rename this conversation" verb="Rename" onconfirm={rename} {onclose}>
    <Field
      label="Name"
      bind:value={title}
      maxlength={200}
      required
      onfocus={({ currentTarget }) => currentTarget.select()}
    />
  </Confirm>
{:else if asking === 'delete'}
  <Confirm title="Delete this conversation?" verb="Delete" danger onconfirm={remove} {onclose}>
    <p>“{session.title}” and its attachments are deleted for good. What your agent saved to memory stays.</p>
  </Confirm>
{/if}
