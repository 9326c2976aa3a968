<script lang="ts">
  import Eye from '@lucide/svelte/icons/eye';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash';
  import type { Skill } from '../../src-main/contract/skills.ts';
  import Badge, { type BadgeTone } from '../components/Badge.svelte';
  import Button from '../components/Button.svelte';
  import Confirm from '../components/Confirm.svelte';
  import WayOut from '../context/WayOut.svelte';
  import { call } from '../lib/api.ts';
  import { agent } from '../state/agent.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import SkillText from './SkillText.svelte';

  const { skill, onremoved }: { skill: Skill; onremoved: () => Promise<void> } = $props();

  const statuses: Record<Skill['status'], { label: string; tone: BadgeTone }> = {
    ready: { label: 'Ready', tone: 'good' },
    shadowed: { label: 'Replaced', tone: 'neutral' },
    unavailable: { label: 'Unavailable', tone: 'neutral' },
    blocked: { label: 'Blocked', tone: 'danger' },
    broken: { label: 'Broken', tone: 'warning' },
  };
  const sources: Record<Skill['source'], string> = {
    workspace: 'In this workspace',
    'workspace-agents': 'In this workspace',
    personal: 'From your home folder',
    shared: 'Shared by your agents',
    bundled: 'Comes with Apus',
    extra: 'From an extra folder',
  };
  let reading = $state(false);
  let removing = $state(false);

  async function remove() {
    await call('skills.remove', { agentId: agent.id, name: skill.path });
    await onremoved();
  }
</script>

<li aria-label={skill.name}>
  <div class="row">
    <strong class="truncate">{skill.name}</strong>
    <Badge tone={statuses[skill.status].tone}>{statuses[skill.status].label}</Badge>
    <span class="grow small muted truncate" title={skill.path}>{sources[skill.source]}</span>
    {#if skill.source.startsWith('workspace') && !skill.linkTarget}
      <Button
        kind="quiet"
        size="small"
        icon={Pencil}
        label="Edit"
        onclick={() => navigation.openFile(skill)}
      />
      <Button kind="quiet" size="small" icon={Trash} label="Remove" onclick={() => (removing = true)} />
    {/if}
    {#if skill.description}<Button
        kind="quiet"
        size="small"
        icon={Eye}
        label="Read"
        onclick={() => (reading = true)}
      />{/if}
  </div>
  <p class="muted">{skill.description}</p>
  {#if skill.status !== 'ready'}<p class="small">{skill.reason}</p>{/if}
  {#if skill.status === 'blocked'}<WayOut file={skill} />{/if}
</li>

{#if reading}<SkillText {skill} onclose={() => (reading = false)} />{/if}
{#if removing}
  <Confirm
    title="Remove {skill.name}?"
    verb="Remove"
    danger
    onconfirm={remove}
    onclose={() => (removing = false)}
  >
    <p>Its files are deleted. You can bring them back from Activity.</p>
  </Confirm>
{/if}

<style>
  li {
    padding: 9px 16px 12px;
  }
  .row {
    gap: 6px;
    min-height: 26px;
  }
  p {
    overflow-wrap: anywhere;
  }
</style>
