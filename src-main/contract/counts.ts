// Numbers in sentences. No `Intl`, whose first use takes longer than many a whole command.

/** 1200 is "1,200". */
export const withCommas = (count: number) => String(count).replace(/(?<!\..*)\B(?=(\d{3})+\b)/g, ',');

/** "1 file", "1,200 files". */
export const counted = (count: number, one: string, many = `${one}s`) =>
  `${withCommas(count)} ${count === 1 ? one : many}`;
