// The little that search knows of German, French, Spanish, Portuguese, Italian and Russian. A note's language is not
// known, so none of this changes the index: it only weighs and widens a question's words.

/** Articles, pronouns, question words and auxiliaries, without accents. Some are English words too. */
export const functionWords = `der die das den dem des ein eine einen einem einer und oder ist sind war habe hat haben ich du er
  sie es wir mein meine meinem meinen meiner mir mich mit von zu zum zur im auf fur uber bei wo wann wer wie warum
  welche welcher
  le la les l un une de du d et ou est sont ce c que qu qui quoi quand quel quelle comment pourquoi j je tu il elle nous
  ai avons mon ma mes avec pour dans sur au aux chez
  el los las una y del al en con por para mi mis yo se lo fue esta donde cuando cual quien como cuanto
  o os um uma e da na em com eu meu minha onde quando qual quem foi
  di che chi dove cosa ho mio mia della
  я мы ты он она и в на с о у к по за из не что где когда кто как какой какая почему мой моя мне меня это был была`;

const LATIN_ENDING = 'aron|ado|ido|ando|ait|aux|ent|ern|ten|[aei]r|[aeo]n|al|em|ez|st|te|[aeiot]';
const CYRILLIC_ENDING = '[аеиуыя]?(?:ть|л|т|шь)|[ео]?к';
const ENDING = new RegExp(`(?<=\\p{L}{4})(?:${LATIN_ENDING})$|(?<=\\p{L}{3})(?:${CYRILLIC_ENDING})$`, 'u');

/** Alike for most forms of one term, but also for some unrelated ones. "ue" is how ü is typed without the key. */
export const rootOf = (term: string) => term.replace(ENDING, '').replace(/(?<=[aou])e(?=\p{L}{2})/gu, '');
