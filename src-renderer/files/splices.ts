/** Characters from `start` to `end` give way to `text`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Each splice is of the text as the one before has left it. */
export const spliced = (text: string, splices: readonly Splice[]) =>
  splices.reduce((soFar, each) => soFar.slice(0, each.start) + each.text + soFar.slice(each.end), text);
