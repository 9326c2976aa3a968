// An app has no terminal, so what goes wrong in its own process is added to the log that the owner can read.
import { appendFileSync, closeSync } from 'node:fs';
import { format } from 'node:util';
import { openLog } from '../api/gateway-process.ts';
import { maskKeys } from '../platform/masking.ts';

export function copyErrorsToLog(file: string): void {
  const print = console.error;
  console.error = (...parts: unknown[]) => {
    print(...parts);
    try {
      const log = openLog(file);
      try {
        appendFileSync(log, `${maskKeys(format(...parts))}\n`);
      } finally {
        closeSync(log);
      }
    } catch {
      // A full disk may be the very failure that is being told of.
    }
  };
}
