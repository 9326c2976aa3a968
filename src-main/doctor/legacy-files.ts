// The files in which older releases kept the state of a workspace.
import * as z from 'zod';

export interface LegacyState {
  bootstrap_seeded_at: string | null;
  setup_completed_at: string | null;
  attested_at: string | null;
  generated: string | null;
}

const none: LegacyState = {
  bootstrap_seeded_at: null,
  setup_completed_at: null,
  attested_at: null,
  generated: null,
};
const time = z.iso.datetime({ offset: true });

// Strict, since a file is deleted once it is taken in, and a field that is not known here would go with it.
const setUpFile = z
  .strictObject({
    version: z.literal(1),
    bootstrapSeededAt: time,
    setupCompletedAt: time,
    onboardingCompletedAt: time,
  })
  .partial();

export function readSetUpFile(text: string): LegacyState | undefined {
  let written: unknown;
  try {
    written = JSON.parse(text);
  } catch {
    return undefined;
  }
  const { data } = setUpFile.safeParse(written);
  return (
    data && {
      ...none,
      bootstrap_seeded_at: data.bootstrapSeededAt ?? null,
      setup_completed_at: data.setupCompletedAt ?? data.onboardingCompletedAt ?? null,
    }
  );
}

const MAX_ATTESTATION_BYTES = 2048;

/** The file's own time is the attested one; the time in it is that of its first writing. */
export function readAttestation(text: string, modified: Date): LegacyState | undefined {
  const [header, written, ...rest] = text.trimEnd().split('\n');
  const files = rest.map((line) => /^generated:([^/\\:]+):([\da-f]{64})$/.exec(line)?.slice(1));
  const isValid =
    header === 'apus-workspace-attestation:v1' &&
    time.safeParse(written).success &&
    !files.includes(undefined);
  if (!isValid || Buffer.byteLength(text) > MAX_ATTESTATION_BYTES) return undefined;
  return {
    ...none,
    attested_at: modified.toISOString(),
    generated: JSON.stringify(Object.fromEntries(files as string[][])),
  };
}
