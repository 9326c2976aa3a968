<!-- A choice among a few options. They are radio buttons underneath, so arrow keys work. -->
<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    options: { value: Value; label: string }[];
    value: Value;
  }
  let { label, options, value = $bindable() }: Props = $props();
  const name = $props.id();
</script>

<div class="strip" role="radiogroup" aria-label={label}>
  {#each options as option (option.value)}
    <label>
      <input type="radio" {name} value={option.value} bind:group={value} />
      {option.label}
    </label>
  {/each}
</div>

<style>
  div {
    padding: 3px;
    border-radius: 9px;
    background: var(--selected);
  }
  label {
    position: relative;
    flex: auto;
    padding: 5px 10px;
    border-radius: var(--radius-small);
    color: var(--muted);
    font-weight: 500;
    text-align: center;
    white-space: nowrap;
  }
  label:hover {
    color: var(--text);
  }
  label:has(:checked) {
    background: light-dark(var(--raised), var(--line-strong));
    color: var(--text);
    box-shadow: var(--shadow-low);
  }
  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    border-radius: inherit;
    appearance: none;
    cursor: pointer;
  }
</style>
