import * as z from 'zod';
import { MAX_FILE_BYTES, nothing, procedure } from './common.ts';

const key = z.string().regex(/^[^.]+(\.[^.]+)*$/, 'use a dotted name such as gateway.port');
const secretName = z.string().regex(/^[A-Za-z_]\w*$/, 'use letters, digits and "_", as in MY_KEY');
const secret = z.object({ name: secretName, value: z.string().trim().min(1, 'the secret is empty') });

/** Each key in `content` is a mark. `hash` is that of the file itself, and holds for as long as this Apus runs. */
const configText = z.object({
  path: z.string(),
  content: z.string(),
  hash: z.string(),
  problems: z.array(z.object({ message: z.string(), line: z.number().optional() })),
});

const configContent = z.string().max(MAX_FILE_BYTES, 'that is too long for a settings file');
/** `base` is the text that `content` was written against. */
export const unsavedConfig = z.object({ content: configContent, base: configContent, lacksKey: z.boolean() });
export type UnsavedConfig = z.infer<typeof unsavedConfig>;

const span = z.object({ start: z.number(), end: z.number() });

const configRemark = z.object({
  severity: z.enum(['error', 'warning']),
  message: z.string(),
  line: z.number(),
  span: span.optional(),
});
export type ConfigRemark = z.infer<typeof configRemark>;

/** In `snippet`, `$0` is where the cursor goes. `filter` is what the typed word is matched against. */
const configChoice = z.object({
  label: z.string(),
  snippet: z.string(),
  filter: z.string().optional(),
  description: z.string().optional(),
});
export type ConfigChoice = z.infer<typeof configChoice>;

/** The span is the word at the cursor, which a choice replaces. */
const configHelp = span.extend({
  choices: z.array(configChoice),
  about: z.object({ key: z.string(), description: z.string() }).optional(),
});
export type ConfigHelp = z.infer<typeof configHelp>;

export const settingProcedures = {
  /** The value in force, defaults included. A key written in plain text is masked. */
  'config.get': procedure(z.object({ key }), z.object({ value: z.unknown() })),
  'config.set': procedure(
    z.object({ key, value: z.unknown() }),
    z.object({ warning: z.string().optional() }),
  ),
  'config.unset': procedure(z.object({ key }), nothing),
  /** The JSON Schema of apus.json. */
  'config.schema': procedure(nothing, z.object({ schema: z.record(z.string(), z.unknown()) })),
  'config.text.get': procedure(nothing, configText.extend({ unsaved: unsavedConfig.optional() })),
  /** Keeps unsaved text, less any key, until the next save. Text that equals its base drops it. */
  'config.text.keep': procedure(unsavedConfig.omit({ lacksKey: true }), nothing),
  /** It fails with `conflict` if the file has changed since `baseHash`. */
  'config.text.set': procedure(
    z.object({
      content: configContent,
      baseHash: z.string(),
    }),
    configText,
  ),
  /** The mistakes and unknown keys of an unsaved text. */
  'config.text.check': procedure(
    z.object({ content: configContent }),
    z.object({ remarks: z.array(configRemark) }),
  ),
  /** What the setting at `offset` means, and what may be written there. */
  'config.text.help': procedure(z.object({ content: configContent, offset: z.int().min(0) }), configHelp),
  /** Names only: no procedure gives a secret back. */
  'secrets.list': procedure(nothing, z.object({ names: z.array(z.string()) })),
  /** Stores it in the keychain, where `${name}` in the config finds it. */
  'secrets.set': procedure(secret, nothing),
  'secrets.remove': procedure(z.object({ name: secretName }), nothing),
  /** Gives the gateway a secret to keep in memory until it stops. */
  'secrets.hold': procedure(secret, nothing, 'gateway'),
};
