<!-- The first meeting: a chat or a form, beside the card and files that its answers fill in. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Output } from '../../src-main/contract/procedures.ts';
  import Button from '../components/Button.svelte';
  import Loaded from '../components/Loaded.svelte';
  import ModelConnected from '../components/ModelConnected.svelte';
  import Notice from '../components/Notice.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { Query } from '../lib/query.svelte.ts';
  import { agent } from '../state/agent.svelte.ts';
  import IdentityCard from './IdentityCard.svelte';
  import { Meeting } from './meeting.svelte.ts';
  import MeetingChat from './MeetingChat.svelte';
  import MeetingFiles from './MeetingFiles.svelte';
  import MeetingForm from './MeetingForm.svelte';

  /** `connected` is given if the model was tested a moment ago. */
  const { connected }: { connected?: Output<'models.connect'> } = $props();

  const meeting = new Meeting();
  const now = $derived(meeting.now);
  untrack(() => connected && (now.isForm = !connected.usesTools));
  const canChat = $derived(agent.status?.model !== undefined);
  const isForm = $derived(now.isForm || !canChat);
  const action = new Action();
  const formId = $props.id();

  // Setting up overwrites nothing, so coming back to this step is safe.
  const setup = new Query(async () => {
    const made = await call('agents.setup', { agentId: agent.id });
    await agent.refresh();
    return made;
  });

  function confirm(event: SubmitEvent) {
    event.preventDefault();
    void action.run(meeting.confirm);
  }

  function toggle() {
    now.isForm = !now.isForm;
    // What is typed in the form is no longer the agent's proposal.
    now.proposedIn = undefined;
  }
</script>

<Loaded query={setup} label="Making its folder">
  {#snippet children({ backupProblem })}
    <div class="meeting">
      <div class="talk stack">
        {#if backupProblem}
          <Notice tone="warning" title="The first backup could not be made">{backupProblem}</Notice>
        {/if}
        {#if !isForm}
          <MeetingChat {meeting} onform={toggle}>
            {#if connected}<ModelConnected result={{ ...connected, warnings: [], notice: undefined }} />{/if}
          </MeetingChat>
        {/if}
        <form id={formId} hidden={!isForm} onsubmit={confirm}>
          {#if isForm}<MeetingForm bind:answers={now.answers} />{/if}
        </form>
      </div>
      <div class="side stack">
        <IdentityCard answers={now.answers} />
        <MeetingFiles answers={now.answers} />
        {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
        <Button
          type="submit"
          form={formId}
          kind="primary"
          size="large"
          busy={action.busy}
          disabled={!isForm && !meeting.isComplete}
        >
          Confirm
        </Button>
        <div class="ways row">
          {#if canChat}
            <Button kind="quiet" size="small" onclick={toggle}>
              {isForm ? 'Chat instead' : 'Use a form'}
            </Button>
          {/if}
          <Button kind="quiet" size="small" onclick={() => action.run(meeting.skip)}>
            Skip introductions
          </Button>
        </div>
      </div>
    </div>
  {/snippet}
</Loaded>

<style>
  .meeting {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) 290px;
    gap: 32px;
    min-height: 0;
  }
  .talk,
  .side {
    gap: 10px;
  }
  .side > :global(button) {
    flex: none;
  }
  .ways {
    justify-content: center;
    margin-top: -4px;
  }
</style>
