<script lang="ts">
  import Confirm from '../components/Confirm.svelte';
  import Field from '../components/Field.svelte';
  import { call } from '../lib/api.ts';

  interface Props {
    /** Omitted: the agent that answers stays the same. */
    agentId?: string;
    onconnected: (notice?: string) => Promise<void>;
    onclose: () => void;
  }
  const { agentId, onconnected, onclose }: Props = $props();
  let token = $state('');

  async function connect() {
    const { notice } = await call('channels.connect', { token, agentId });
    await onconnected(notice);
  }
</script>

<Confirm title="Set up Telegram" verb="Connect" onconfirm={connect} {onclose}>
  <p>Your agent needs a Telegram account of its own, called a bot. It is free, and takes a minute.</p>
  <ol>
    <li>
      In Telegram, open <a href="https://t.me/BotFather" target="_blank" rel="noreferrer">@BotFather</a>, the
      account that makes bots.
    </li>
    <li>Send it <code>/newbot</code>. Give any name, and then a username that ends in “bot”.</li>
    <li>It answers with a token: a number, a colon and many letters. Paste that here.</li>
  </ol>
  <Field label="Token" type="password" required bind:value={token}>
    {#snippet hint()}It is the bot’s password, and is kept in this computer’s keychain.{/snippet}
  </Field>
</Confirm>

<style>
  ol {
    display: grid;
    gap: 6px;
    margin: 0;
    padding-left: 22px;
    list-style: decimal;
  }
</style>
