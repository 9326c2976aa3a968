// Looking into parsed JSON or YAML of unknown shape.

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const dig = (value: unknown, key: readonly string[]): unknown =>
  key.reduce<unknown>(
    (inner, name) =>
      inner instanceof Object && Object.hasOwn(inner, name) ? Reflect.get(inner, name) : undefined,
    value,
  );
