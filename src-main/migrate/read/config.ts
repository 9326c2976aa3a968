// A product's config, which remembers what was taken from it so that the rest can be listed as skipped.
import { isRecord } from '../../platform/plain-data.ts';
import { field, fields, list, plainName, text } from './loose.ts';

export class SourceConfig {
  readonly value: unknown;
  readonly key: string[];
  readonly #taken: Set<string>;

  constructor(value: unknown, key: string[] = [], taken = new Set<string>()) {
    this.value = value ?? undefined;
    this.key = key;
    this.#taken = taken;
  }

  /** `path` has dots between its names. */
  at(path: string): SourceConfig {
    return path
      .split('.')
      .reduce<SourceConfig>((inner, name) => inner.#child(name, field(inner.value, name)), this);
  }

  /** The members of a map or a list. */
  entries(): [string, SourceConfig][] {
    const members = Array.isArray(this.value) ? list(this.value) : fields(this.value);
    return Object.entries(members).map(([name, value]) => [name, this.#child(name, value)]);
  }

  take(path?: string): unknown {
    const { key, value } = path ? this.at(path) : this;
    this.#taken.add(this.#mark(key));
    return value;
  }

  text(path?: string): string | undefined {
    return text(this.take(path))?.trim();
  }

  /** The outermost settings that say something and were not taken. */
  leftOver(): string[] {
    const mark = this.#mark(this.key);
    if (this.#taken.has(mark) || this.#isEmpty()) return [];
    if (this.key.length > 0 && ![...this.#taken].some((each) => each.startsWith(mark)))
      return [this.key.join('.')];
    return this.entries().flatMap(([, child]) => child.leftOver());
  }

  #isEmpty(): boolean {
    if (isRecord(this.value) || Array.isArray(this.value))
      return this.entries().every(([, child]) => child.#isEmpty());
    return this.value === undefined || this.value === '';
  }

  #mark = (key: string[]) => key.map((name) => `${plainName(name)}\0`).join('');
  #child = (name: string, value: unknown) => new SourceConfig(value, [...this.key, name], this.#taken);
}
