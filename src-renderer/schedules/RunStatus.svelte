<script lang="ts">
  import type { JobRun } from '../../src-main/contract/jobs.ts';
  import Badge, { type BadgeTone } from '../components/Badge.svelte';

  const { status }: { status: JobRun['status'] } = $props();
  const looks: Record<JobRun['status'], [string, BadgeTone]> = {
    running: ['Running', 'accent'],
    done: ['Done', 'good'],
    failed: ['Failed', 'danger'],
    interrupted: ['Cut off', 'warning'],
    skipped: ['Skipped', 'warning'],
    missed: ['Missed', 'neutral'],
  };
</script>

<Badge tone={looks[status][1]}>{looks[status][0]}</Badge>
