// Made-up daily logs of 2 KB, the same on every run.
const LOG_CHARS = 2048;
const WORDS = 20_000;

let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const syllables = [...'bdfgklmnprstvz'].flatMap((first) => [...'aiou'].map((second) => first + second));
export const wordAt = (rank) =>
  [1, 56, 56 * 56].map((unit) => syllables[Math.floor(rank / unit) % 56]).join('');
/** By Zipf's law, as in real text: the commonest words are in nearly every log. */
export const word = () => wordAt(Math.floor(WORDS ** random()));
export const dateAt = (day) => new Date(Date.UTC(1926, 0, day)).toISOString().slice(0, 10);

export function logOf(date) {
  let text = `# ${date}\n\n`;
  while (text.length < LOG_CHARS) text += `- The ${Array.from({ length: 12 }, word).join(' ')}.\n`;
  return text;
}

export const question = () => `When did ${word()} ${word()} with the ${word()} ${word()}?`;
