<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import Archive from '@lucide/svelte/icons/archive';
  import Cpu from '@lucide/svelte/icons/cpu';
  import Folder from '@lucide/svelte/icons/folder';
  import HardDrive from '@lucide/svelte/icons/hard-drive';
  import History from '@lucide/svelte/icons/history';
  import KeyRound from '@lucide/svelte/icons/key-round';
  import Server from '@lucide/svelte/icons/server';
  import Settings from '@lucide/svelte/icons/settings';
  import type { Snippet } from 'svelte';
  import type { DoctorArea, Finding } from '../../src-main/contract/doctor.ts';
  import Badge from '../components/Badge.svelte';
  import { worded } from '../lib/api.ts';

  interface Props {
    area: DoctorArea;
    summary: string;
    skipped?: boolean;
    findings: Finding[];
    action: Snippet;
    children: Snippet;
  }
  const { area, summary, skipped, findings, action, children }: Props = $props();

  const areas: Record<DoctorArea, { label: string; icon: LucideIcon }> = {
    config: { label: 'Settings', icon: Settings },
    workspace: { label: 'Workspace', icon: Folder },
    git: { label: 'Backup', icon: Archive },
    keychain: { label: 'Keychain', icon: KeyRound },
    model: { label: 'Model', icon: Cpu },
    gateway: { label: 'Your agent', icon: Server },
    storage: { label: 'Storage', icon: HardDrive },
    legacy: { label: 'Older versions', icon: History },
  };
  const { label, icon: Icon } = $derived(areas[area]);
  const has = (severity: Finding['severity']) => findings.some((finding) => finding.severity === severity);
</script>

<li class="stack" aria-label={label}>
  <div class="head row">
    <span class="icon muted"><Icon size={16} /></span>
    <div class="grow">
      <h2>{label}</h2>
      <p class="muted">{worded(summary)}</p>
    </div>
    {@render action()}
    {#if has('error')}
      <Badge tone="danger">Problem</Badge>
    {:else if has('warning')}
      <Badge tone="warning">Take a look</Badge>
    {:else if !skipped}
      <Badge tone="good">Fine</Badge>
    {/if}
  </div>
  {@render children()}
</li>

<style>
  li {
    gap: 8px;
    padding: 12px 14px;
    overflow-wrap: anywhere;
  }
  .head {
    gap: 12px;
  }
  .icon {
    display: flex;
    padding: 8px;
    border-radius: 8px;
    background: var(--hover);
  }
</style>
