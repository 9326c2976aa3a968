// The only way into a source folder. It never writes there, and what it cannot read it notes and passes over.
import * as fs from 'node:fs';
import { copyFile, readFile, rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import JSON5 from 'json5';
import { isBlank } from '../../config/parse.ts';
import type { SkippedFile } from '../../contract/backup.ts';
import { toFailure } from '../../contract/error.ts';
import { errorCode, ifPresent } from '../../platform/files.ts';
import { isInside, realPath, relativeWithSlashes } from '../../platform/paths.ts';
import { connect } from '../../platform/sqlite.ts';
import { decodeText } from '../../platform/text.ts';
import { parsedJson, type Fields } from './loose.ts';
import { withScratch } from './scratch.ts';

export const MIB = 1024 * 1024;
export const MAX_DATA_BYTES = 256 * MIB;
const MAX_DATABASE_BYTES = 8192 * MIB;

export interface Tables {
  version: number;
  /** A table that is absent has no rows. A damaged one gives those that can be read. */
  rows(table: string, clause?: string, ...values: unknown[]): Fields[];
}

const whyUnreadable = (error: unknown) =>
  ['EACCES', 'EPERM'].includes(errorCode(error) ?? '')
    ? 'You have no permission to read it.'
    : `It cannot be read (${errorCode(error) ?? toFailure(error).message}).`;

/** Paths are absolute, or from the root. */
export class SourceFolder {
  readonly root: string;
  readonly skipped: SkippedFile[] = [];
  readonly notes: string[] = [];
  readonly secrets = new Set<string>();
  readonly variables = new Map<string, string>();
  /** What has been read or explained. */
  readonly seen = new Set<string>();
  /** The source's own folders: the root, and the workspaces that its config names. */
  readonly own: string[];

  constructor(root: string) {
    this.root = root;
    this.own = [root];
  }

  path = (...parts: string[]) => resolve(this.root, ...parts);
  shown = (path: string) => (isInside(this.root, path) && relativeWithSlashes(this.root, path)) || path;

  skip(path: string, reason: string): undefined {
    this.seen.add(this.path(path));
    this.skipped.push({ path: this.shown(this.path(path)), reason });
  }

  /** For what is no file, such as a job or a setting. */
  leaveOut = (what: string, reason: string) => void this.skipped.push({ path: what, reason });

  stat(path: string): fs.Stats | undefined {
    try {
      return ifPresent(() => fs.statSync(this.path(path)));
    } catch (error) {
      return this.skip(path, whyUnreadable(error));
    }
  }

  entries(folder: string): fs.Dirent[] {
    try {
      const found = ifPresent(() => fs.readdirSync(this.path(folder), { withFileTypes: true })) ?? [];
      return found.sort((one, other) => (one.name < other.name ? -1 : 1));
    } catch (error) {
      return this.skip(folder, whyUnreadable(error)) ?? [];
    }
  }

  names = (folder: string) => this.entries(folder).map(({ name }) => name);

  /** False, with the reason noted, if a link on the way leads out of the source. */
  staysInside(path: string): boolean {
    const real = realPath(this.path(path));
    if (this.own.some((folder) => isInside(folder, real))) return true;
    this.skip(path, `It is a link to ${real}, outside the source. Copy that in yourself if you want it.`);
    return false;
  }

  #isReadable(path: string, maxBytes: number, mayLeadOut = false): boolean {
    const stats = this.stat(path);
    if (!stats || !(mayLeadOut || this.staysInside(path))) return false;
    this.seen.add(this.path(path));
    if (!stats.isFile()) this.skip(path, 'It is not an ordinary file.');
    else if (stats.size > maxBytes) this.skip(path, `It is larger than ${Math.floor(maxBytes / MIB)} MiB.`);
    return stats.isFile() && stats.size <= maxBytes;
  }

  async bytes(path: string, maxBytes = MAX_DATA_BYTES, mayLeadOut = false): Promise<Buffer | undefined> {
    if (!this.#isReadable(path, maxBytes, mayLeadOut)) return undefined;
    return readFile(this.path(path)).catch((error: unknown) => this.skip(path, whyUnreadable(error)));
  }

  async text(path: string, maxBytes?: number, mayLeadOut?: boolean): Promise<string | undefined> {
    const bytes = await this.bytes(path, maxBytes, mayLeadOut);
    return bytes && decodeText(bytes);
  }

  /** JSON or JSON5. The parser's own words are never shown, since they quote the file. */
  async json(path: string, mayLeadOut?: boolean): Promise<unknown> {
    const written = await this.text(path, MAX_DATA_BYTES, mayLeadOut);
    try {
      return written && (parsedJson(written) ?? (isBlank(written) ? {} : JSON5.parse(written)));
    } catch (error) {
      return this.skip(path, `It is damaged at line ${(error as { lineNumber?: number }).lineNumber ?? 1}.`);
    }
  }

  /** Opens a copy: even a reader of the original would make or change its `-shm` file. */
  async database<Result>(path: string, read: (tables: Tables) => Result | Promise<Result>) {
    if (!this.#isReadable(path, MAX_DATABASE_BYTES)) return undefined;
    return withScratch((scratch) => this.#readCopy(path, join(scratch, basename(path)), read));
  }

  async #readCopy<Result>(path: string, copy: string, read: (tables: Tables) => Result | Promise<Result>) {
    let connection: ReturnType<typeof connect> | undefined;
    try {
      await this.#copyDatabase(realPath(this.path(path)), copy);
      const opened = (connection = connect(copy, 0));
      const present = opened.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").pluck().all();
      const damaged = new Set<string>();
      const rows: Tables['rows'] = (table, clause = '', ...values) => {
        const found: Fields[] = [];
        try {
          if (present.includes(table))
            for (const row of opened.prepare(`SELECT * FROM ${table} ${clause}`).iterate(...values))
              found.push(row as Fields);
        } catch {
          if (!damaged.has(table)) this.skip(path, `Some of its table ${table} cannot be read.`);
          damaged.add(table);
        }
        return found;
      };
      return await read({ version: opened.pragma('user_version', { simple: true }) as number, rows });
    } catch (error) {
      if (!errorCode(error)) throw error;
      return this.skip(
        path,
        errorCode(error)?.startsWith('SQLITE') ? 'It is damaged.' : whyUnreadable(error),
      );
    } finally {
      connection?.close();
    }
  }

  /** The product may be running, and move its log into the database between the two copies. */
  async #copyDatabase(file: string, copy: string): Promise<void> {
    for (let tries = 0, before; tries < 3 && before !== this.stat(file)?.mtimeMs; tries++) {
      before = this.stat(file)?.mtimeMs;
      for (const suffix of ['', '-wal', '-journal']) {
        await rm(copy + suffix, { force: true });
        if (!this.stat(file + suffix)?.isFile()) continue;
        await copyFile(file + suffix, copy + suffix, fs.constants.COPYFILE_FICLONE);
        fs.chmodSync(copy + suffix, 0o600);
      }
    }
    for (const suffix of ['-wal', '-shm', '-journal']) this.seen.add(file + suffix);
  }
}
