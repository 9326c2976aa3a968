// A template's advice to the owner is written `<!-- hint: … -->`, on one line. It is never sent to the model.

export function withoutHints(text: string): string {
  return text.includes('<!-- hint:') ? text.replace(/<!-- hint:(?:(?!<!--|-->).)*-->/g, '') : text;
}
