<!-- Below the text, so that nothing moves under the cursor: what will not reach the model or the backup, and the fix. -->
<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import KeyRound from '@lucide/svelte/icons/key-round';
  import Scissors from '@lucide/svelte/icons/scissors';
  import ShieldAlert from '@lucide/svelte/icons/shield-alert';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { DraftReport, DraftSecret, FlaggedPassage } from '../../src-main/contract/context.ts';
  import Button from '../components/Button.svelte';
  import { Action } from '../lib/action.svelte.ts';
  import { call } from '../lib/api.ts';
  import { lineRanges } from '../lib/format.ts';
  import { agent } from '../state/agent.svelte.ts';
  import type { FileBuffer } from './file-buffer.svelte.ts';
  import { blockedMessage, secretMessage } from './marks.ts';

  interface Props {
    buffer: FileBuffer;
    report: DraftReport | undefined;
    /** The text that the report is about. */
    reportedText: string;
    error: string | undefined;
    ongo: (line: number) => void;
  }
  const { buffer, report, reportedText, error, ongo }: Props = $props();
  const action = new Action();
  const here = $derived({ agentId: agent.id, path: buffer.path });
  // A fix goes by position, so it waits for the report on what has just been typed.
  const isStale = $derived(reportedText !== buffer.text);
  const secretOf = ({ start, end }: DraftSecret) => reportedText.slice(start, end);
  const isSaved = (secret: DraftSecret) => buffer.base.content.includes(secretOf(secret));

  function removePassage({ line, endLine }: FlaggedPassage) {
    buffer.edit(
      buffer.text
        .split('\n')
        .toSpliced(line - 1, endLine - line + 1)
        .join('\n'),
    );
  }

  const allowPassage = ({ id }: FlaggedPassage) =>
    action.run(() => call('context.allow', { ...here, passageId: id, content: buffer.text }));

  function removeSecret(secret: DraftSecret) {
    const { fingerprint } = secret;
    const wasSaved = isSaved(secret);
    buffer.edit(buffer.text.replaceAll(secretOf(secret), '[redacted]'));
    // Once saved, it is in the file's history too.
    if (!wasSaved) return;
    void action.run(async () => {
      const { warnings } = await call('leaks.redact', { ...here, fingerprint });
      if (warnings.length > 0) throw new Error(warnings.join(' '));
    });
  }

  const allowSecret = ({ fingerprint }: DraftSecret) =>
    action.run(() => call('leaks.allow', { ...here, fingerprint }));
</script>

{#snippet problem(Icon: LucideIcon, tone: string, line: number | undefined, message: string)}
  <span class="icon" style:color="var(--{tone})"><Icon size={14} /></span>
  <p class="grow">
    {#if line}<button type="button" title="Go to this line" onclick={() => ongo(line)}>
        Line {line}
      </button>{/if}
    {message}
  </p>
{/snippet}

<ul class="small rows" aria-label="Problems" aria-live="polite">
  {#each [error, action.error].filter((each) => each !== undefined) as message, index (index)}
    <li>{@render problem(TriangleAlert, 'danger', undefined, message)}</li>
  {/each}
  {#if report}
    {const { file, skill, flags, secrets } = $derived(report)}
    {#each flags as flag (flag.line)}
      {const fate = $derived(
        file || skill ? 'The model will not get this version of the file.' : 'The model will not see it.',
      )}
      <li title={flag.excerpt}>
        {@render problem(ShieldAlert, 'danger', flag.line, `${blockedMessage(flag.reason)} ${fate}`)}
        <Button size="small" disabled={isStale} onclick={() => removePassage(flag)}>Remove passage</Button>
        <Button size="small" disabled={isStale} onclick={() => allowPassage(flag)}>Allow</Button>
      </li>
    {/each}
    {#each secrets as secret, index (index)}
      <li>
        {@render problem(KeyRound, 'warning', secret.line, secretMessage(secret.kind))}
        <Button size="small" disabled={isStale} onclick={() => removeSecret(secret)}>Remove secret</Button>
        {#if isSaved(secret)}<Button size="small" onclick={() => allowSecret(secret)}>
            Not a secret
          </Button>{/if}
      </li>
    {/each}
    {#if file?.status === 'truncated'}
      {const longest = $derived(file.leftOut.toSorted((a, b) => b.to - b.from - (a.to - a.from))[0])}
      <li title="Left out: {lineRanges(file.leftOut)}">
        {@render problem(
          Scissors,
          'warning',
          longest?.from,
          `The dimmed lines are not sent to the model. ${file.reason}`,
        )}
      </li>
    {/if}
    {#if skill && skill.status !== 'ready' && flags.length === 0}
      <li>{@render problem(TriangleAlert, 'warning', skill.line, skill.reason)}</li>
    {/if}
  {/if}
</ul>

<style>
  ul {
    flex: none;
    max-height: 26vh;
    overflow-y: auto;
    background: var(--sunken);
  }
  ul:has(li) {
    border-top: 1px solid var(--line);
  }
  li {
    display: flex;
    align-items: start;
    gap: 6px;
    padding: 6px 10px 6px 20px;
  }
  .icon {
    display: flex;
    padding: 6px 2px 0 0;
  }
  p {
    padding: 4px 6px 4px 0;
    overflow-wrap: anywhere;
  }
  p button {
    margin-right: 2px;
    font-weight: 600;
  }
  p button:hover {
    text-decoration: underline;
  }
</style>
