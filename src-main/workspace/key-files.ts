/** Kept out by name, whatever `.gitignore` says and whatever they hold. */
export const isKeyFile = (path: string) =>
  /(^|\/)\.env(\.(?!example$|sample$|template$)[^/]*)?$|\.(key|pem|p12|pfx)$/i.test(path);

/** Wider, for copies that no `.gitignore` governs. */
export const mayHoldKeys = (path: string) => isKeyFile(path) || /(^|\/)secrets/i.test(path);
