/** Takes the accent from the agent's theme if that names a colour, and otherwise keeps the default. */
export function applyAccent(theme: string | undefined): void {
  const { style } = document.documentElement;
  if (theme && isColour(theme)) style.setProperty('--theme', theme);
  else style.removeProperty('--theme');
}

export function isColour(text: string): boolean {
  // CSS accepts these wherever a colour goes, though none of them names one.
  const standIn = /\b(var|env|attr|if|currentcolor|transparent|inherit|initial|unset|revert)\b/i;
  return CSS.supports('color', text) && !standIn.test(text);
}
