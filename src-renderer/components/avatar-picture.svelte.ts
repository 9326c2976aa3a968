import { call, onEvent } from '../lib/api.ts';
import { agent } from '../state/agent.svelte.ts';

/** The picture that an `Avatar:` line names. Only a file of the workspace counts: no address is ever loaded. */
export function avatarPicture(named: () => string | undefined): { readonly url: string | undefined } {
  const name = $derived(named());
  let url = $state<string>();
  $effect(() => {
    const [agentId, wanted] = [agent.id, name];
    let isWanted = true;
    async function load() {
      const picture =
        wanted && (await call('agents.files.picture', { agentId, name: wanted }).catch(() => undefined));
      if (isWanted) url = picture ? picture.url : undefined;
    }
    void load();
    const stop = onEvent((event) => {
      if (event.type === 'files.changed' && (!url || event.paths.some((path) => wanted?.includes(path))))
        void load();
    });
    return () => {
      isWanted = false;
      stop();
    };
  });
  return {
    get url() {
      return url;
    },
  };
}

export let currentAvatar: ReturnType<typeof avatarPicture>;
// It lives as long as the window, and is shared by every message of a chat.
$effect.root(() => void (currentAvatar = avatarPicture(() => agent.status?.identity.avatar)));
