<!-- Makes a job, or changes one. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { inUnits, secondsIn } from '../../src-main/contract/job-words.ts';
  import { MAX_JOB_MESSAGE_CHARS, type Job, type JobDraft } from '../../src-main/contract/jobs.ts';
  import Confirm from '../components/Confirm.svelte';
  import Field from '../components/Field.svelte';
  import Fold from '../components/Fold.svelte';
  import Notice from '../components/Notice.svelte';
  import { call } from '../lib/api.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { scheduleOf, whenOf } from './builder.ts';
  import Duration from './Duration.svelte';
  import JobPreview from './JobPreview.svelte';
  import WhenPicker from './WhenPicker.svelte';

  const props: { job?: Job; userZone: string; onclose: () => void } = $props();
  // The form starts from the job as it was when it opened.
  const { job, userZone } = untrack(() => ({ job: props.job, userZone: props.userZone }));
  const startingWhen = whenOf(job?.schedule, userZone);
  const rule = job?.missedRuns ?? 'catch-up';

  let name = $state(job?.name ?? '');
  let message = $state(job?.message ?? '');
  let when = $state(structuredClone(startingWhen));
  let sendTo = $state(
    !job ? 'owner' : !job.delivery ? 'history' : job.delivery.to ? 'chat' : (job.delivery.channel ?? 'owner'),
  );
  let chat = $state(job?.delivery?.to ?? '');
  let missed = $state(typeof rule === 'string' ? rule : ('grace' as const));
  let grace = $state(inUnits(typeof rule === 'string' ? 7200 : rule.graceSeconds));
  let knowsMe = $state(job?.audience === 'main');
  let zone = $state(startingWhen.tz);

  // An untouched schedule stays exactly as it is written, and keeps its next run.
  const schedule = $derived.by(() => {
    const chosen = { ...when, tz: zone };
    return job && JSON.stringify(chosen) === JSON.stringify(startingWhen) ? job.schedule : scheduleOf(chosen);
  });
  const audience = $derived<JobDraft['audience']>(
    knowsMe && sendTo !== 'chat' ? 'main' : job?.audience && 'cron',
  );

  function delivery(): JobDraft['delivery'] {
    if (sendTo === 'history') return undefined;
    if (sendTo === 'chat') return { channel: 'telegram', to: chat };
    return sendTo === 'owner' ? {} : { channel: sendTo };
  }

  async function save() {
    if (typeof schedule === 'string') throw new Error(schedule);
    const graceSeconds = Math.round(grace.amount * secondsIn(grace.unit));
    const missedRuns = missed === 'grace' ? { graceSeconds } : missed === rule ? job?.missedRuns : missed;
    const draft = { agentId: agent.id, name, message, schedule, audience, missedRuns };
    if (job) await call('jobs.edit', { ...draft, id: job.id, delivery: delivery() ?? null });
    else await call('jobs.add', { ...draft, delivery: delivery() });
  }
</script>

<div class="builder">
  <Confirm
    title={job ? 'Edit job' : 'New job'}
    verb={job ? 'Save' : 'Turn on'}
    onconfirm={save}
    onclose={props.onclose}
  >
    <Field label="Name" required maxlength={100} placeholder="Morning briefing" bind:value={name} />
    <label class="labelled">
      <span>What should your agent do?</span>
      <textarea
        class="input"
        required
        maxlength={MAX_JOB_MESSAGE_CHARS}
        placeholder="Look up today’s weather in my town, and tell me whether to take a coat."
        bind:value={message}></textarea>
    </label>
    <WhenPicker bind:when />
    <label class="row">
      <span>Result</span>
      <select class="input" bind:value={sendTo}>
        <option value="owner">Send it to me, wherever I last wrote</option>
        <option value="app">Send it to me in this app</option>
        <option value="telegram">Send it to me on Telegram</option>
        {#if !job?.private}<option value="chat">Send it to another Telegram chat</option>{/if}
        <option value="history">Only keep it in the history</option>
      </select>
    </label>
    {#if sendTo === 'chat'}
      <Field label="The chat’s id" required placeholder="-1001234567890" bind:value={chat} />
    {:else}
      <label class="row">
        <input type="checkbox" bind:checked={knowsMe} />Let it use what my agent knows about me
      </label>
    {/if}
    <div class="card">
      <Fold>
        {#snippet summary()}Missed runs and time zone{/snippet}
        <div class="stack more">
          <label class="labelled">
            <span>If the computer was asleep or off</span>
            <select class="input" bind:value={missed}>
              <option value="catch-up">Catch up once</option>
              <option value="grace">Catch up, unless it is too late</option>
              <option value="skip">Skip that run</option>
            </select>
          </label>
          {#if missed === 'grace'}<Duration
              label="Too late after"
              bind:amount={grace.amount}
              bind:unit={grace.unit}
            />{/if}
          {#if when.mode !== 'every'}
            <Field
              label="Time zone"
              placeholder="Mine: {userZone}"
              suggestions={Intl.supportedValuesOf('timeZone')}
              bind:value={zone}
            />
          {/if}
        </div>
      </Fold>
    </div>
    {#if typeof schedule === 'string'}
      <Notice>{schedule}</Notice>
    {:else}
      <JobPreview of={{ id: job?.id, schedule, message, audience }} />
    {/if}
  </Confirm>
</div>

<style>
  .builder {
    display: contents;
  }
  .builder :global(dialog[open]) {
    width: 560px;
  }
  .more {
    padding: 12px 14px;
  }
  .labelled {
    display: grid;
    gap: 5px;
  }
  label > span {
    font-weight: 500;
    white-space: nowrap;
  }
</style>
