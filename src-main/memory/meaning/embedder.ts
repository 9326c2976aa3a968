// What the index needs of a model, local or a provider's.

export interface Piece {
  /** Which of the passage's lines it is from, from 0. */
  offset: number;
  text: string;
}

/** What is stored of one piece. */
export interface Embedding {
  /** The piece as a whole, one bit a dimension: small enough to compare with every piece in memory. */
  gist: Uint8Array;
  /** What the closer look at a few passages needs. */
  detail: Uint8Array;
}

export interface Question {
  gist: Float32Array;
  /** How well a passage answers, and each of its pieces alone. */
  judge(pieces: Embedding[]): { score: number; byPiece: number[] };
}

export interface Embedder {
  /** Vectors are comparable only under the same id. */
  id: string;
  canRead(text: string): boolean;
  /** Whether a piece is read together with the one before it. */
  wantsContext: boolean;
  /** Given all the candidates' scores, puts one on the scale of keyword scores. */
  scale(scores: number[]): (score: number) => number;
  /** Whether a passage in which no keyword was found is close enough to be shown. */
  isClose(score: number): boolean;
  /** Calls in different lanes run side by side. */
  embed(texts: string[], signal: AbortSignal, lane: number): Promise<Embedding[]>;
  ask(query: string, signal: AbortSignal): Promise<Question>;
}
