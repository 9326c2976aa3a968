/** For a name, or other words that must show as they are. */
export const literal = (text: string) => text.replace(/[\\`*_~[\]<>#|&!+-]/g, '\\$&');
