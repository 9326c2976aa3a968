// Apus's messages serve the terminal too. They give a command as an aside or as a sentence of its own, so that
// the app, whose owner may never have opened a terminal, can leave it out.
const ASIDE = /,? or (?:with|see|in|run) "apus [^"]*"/g;
const SENTENCE_END = /(?<=[.?!])(?=\s+["\p{Lu}])/u;

/** The first sentence says what happened, and always stays. */
export const withoutCommands = (message: string) =>
  message
    .replace(ASIDE, '')
    .split(SENTENCE_END)
    .filter((sentence, at) => at === 0 || !sentence.includes('"apus '))
    .join('');
