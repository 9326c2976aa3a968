import * as z from 'zod';
import { descriptions } from './descriptions.ts';
import { configSchema } from './schema.ts';

type Node = z.core.JSONSchema.JSONSchema;

/** `*` stands for a name of the owner's choosing, or an item of a list. */
function describe(node: Node, key: string): void {
  const description = descriptions[key.replace(/^agents\.entries\.\*\./, 'agents.defaults.')];
  if (description) node.description ??= description;
  const within = (name: string) => (key ? `${key}.${name}` : name);
  const children = [
    ...Object.entries(node.properties ?? {}).map(([name, child]) => [child, within(name)] as const),
    ...[node.additionalProperties, node.items].map((child) => [child, within('*')] as const),
    ...(node.anyOf ?? []).map((child) => [child, key] as const),
  ];
  for (const [child, place] of children)
    if (typeof child === 'object' && !Array.isArray(child)) describe(child, place);
}

/** Of the file as it is written, so every key is optional, and unknown ones are allowed. */
export function configJsonSchema(): Node {
  // Through JSON, because zod gives a schema that is used twice as one object.
  const schema = JSON.parse(JSON.stringify(z.toJSONSchema(configSchema, { io: 'input' }))) as Node;
  describe(schema, '');
  return { $schema: schema.$schema, title: 'apus.json', ...schema };
}
