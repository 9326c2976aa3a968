<script lang="ts">
  import Confirm from '../components/Confirm.svelte';
  import Field from '../components/Field.svelte';
  import { call } from '../lib/api.ts';
  import { agent } from '../state/agent.svelte.ts';

  const { taken, onmade, onclose }: { taken: string[]; onmade: () => Promise<void>; onclose: () => void } =
    $props();
  let title = $state('');
  let when = $state('');
  let steps = $state('');

  async function make() {
    const name = (title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('-');
    if (!name) throw new Error('Give it a name with some letters in it.');
    if (taken.some((each) => each.toLowerCase() === name))
      throw new Error(`There is a skill called ${name} already. Choose another name.`);
    // JSON's strings are YAML's too.
    const content = `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(when.trim())}\n---\n\n# ${title.trim()}\n\n${steps.trim()}\n`;
    await call('agents.files.set', {
      agentId: agent.id,
      name: `skills/${name}/SKILL.md`,
      content,
      baseHash: null,
    });
    await onmade();
  }
</script>

<Confirm title="Write a skill" verb="Save" onconfirm={make} {onclose}>
  <Field label="Name" required maxlength={60} placeholder="Meal planner" bind:value={title} />
  <Field
    label="When to use it"
    required
    maxlength={1000}
    placeholder="When I ask what to cook this week"
    bind:value={when}
  >
    {#snippet hint()}Your agent decides by this line whether to read the rest.{/snippet}
  </Field>
  <label>
    What to do
    <textarea
      class="input"
      required
      rows="6"
      placeholder="The steps, as you would explain them to a friend"
      bind:value={steps}></textarea>
  </label>
</Confirm>

<style>
  label {
    display: grid;
    gap: 5px;
    font-weight: 500;
  }
</style>
