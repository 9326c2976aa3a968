/**
 * A handler for the window's capture phase, which hears a key before the editor can. Actions are named as
 * `s` or `shift+f`, and each takes Ctrl or Cmd.
 */
export const shortcuts = (actions: Record<string, (() => unknown) | undefined>) => (event: KeyboardEvent) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector('dialog:modal')) return;
  // A Cyrillic or Greek keyboard has the key, though not the letter.
  const key = /^[^ -~]$/.test(event.key) ? event.code.replace('Key', '') : event.key;
  const action = actions[`${event.shiftKey ? 'shift+' : ''}${key.toLowerCase()}`];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
};
