// Stored vectors keep only their signs. A query keeps its full precision, which wins back most of what that loses.

export function normalised(vector: ArrayLike<number>): Float32Array {
  const copy = Float32Array.from(vector);
  const length = Math.sqrt(copy.reduce((sum, value) => sum + value * value, 0)) || 1;
  return copy.map((value) => value / length);
}

const signBytes = (vector: Float32Array) => Math.ceil(vector.length / 8);

export function signsOf(vector: Float32Array): Uint8Array {
  const signs = new Uint8Array(signBytes(vector));
  vector.forEach((value, at) => {
    if (value > 0) signs[at >> 3] = (signs[at >> 3] as number) | (1 << (at & 7));
  });
  return signs;
}

/** Gives the function that finds a unit vector's highest cosine with any of some signs, laid end to end. */
export function nearestTo(query: Float32Array): (signs: Uint8Array) => number {
  const bytes = signBytes(query);
  // What each value of each byte adds, so that eight dimensions cost one look-up.
  const sums = new Float32Array(bytes * 256);
  const unit = 1 / Math.sqrt(query.length);
  for (let at = 0; at < bytes; at++) {
    const values = query.subarray(at * 8, at * 8 + 8);
    const row = sums.subarray(at * 256).fill(-unit * values.reduce((sum, value) => sum + value, 0), 0, 1);
    values.forEach((value, bit) => {
      for (let byte = 0; byte < 1 << bit; byte++)
        row[byte | (1 << bit)] = (row[byte] as number) + 2 * unit * value;
    });
  }
  return (signs) => {
    let best = 0;
    for (let start = 0; start + bytes <= signs.length; start += bytes) {
      let sum = 0;
      for (let at = 0; at < bytes; at++) sum += sums[(at << 8) | (signs[start + at] as number)] as number;
      if (sum > best) best = sum;
    }
    return best;
  };
}

export const mean = (values: number[]) =>
  values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
