import type { Host } from '../host.ts';

/** Work that a gateway does unasked. It starts at once, never throws, and returns the function that stops it. */
export type Service = (host: Host) => () => Promise<void>;
