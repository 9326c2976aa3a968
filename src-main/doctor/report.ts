// The report as Markdown, fit to be pasted where others can read it.
import { homedir, release } from 'node:os';
import manifest from '../../package.json' with { type: 'json' };
import { hiddenParts } from '../config/masked-text.ts';
import { REFERENCES } from '../config/plain-secrets.ts';
import { readConfigFile } from '../config/store.ts';
import type { DoctorReport, Finding } from '../contract/doctor.ts';
import { maskKeys, maskOf } from '../platform/masking.ts';
import type { StatePaths } from '../platform/paths.ts';

const SHORTEST_SECRET = 8;

/** Hides whatever looks like a key, and the config's own keys whatever they look like. */
export function secretHider(paths: StatePaths): (text: string) => string {
  let text = '';
  try {
    text = readConfigFile(paths.config).text;
  } catch {
    // The config check says why.
  }
  const variables = [...text.matchAll(REFERENCES)].map(([, name = '']) => name).concat('APUS_GATEWAY_TOKEN');
  const secrets = [
    ...hiddenParts(text).map(({ secret }) => secret),
    ...variables.map((name) => process.env[name]?.trim() ?? ''),
  ]
    .filter((secret) => secret.length >= SHORTEST_SECRET && !/^([/~]|[a-z]:\\)/i.test(secret))
    .sort((a, b) => b.length - a.length);
  return (shown) =>
    maskKeys(secrets.reduce((rest, secret) => rest.replaceAll(secret, maskOf(secret)), shown));
}

const placeOf = ({ path, line }: Finding) => (path ? `${path}${line ? `:${line}` : ''}` : '');

/** A file's name must stay text wherever the report is shown. */
const plain = (text: string) => text.replace(/\s+/g, ' ').replace(/[`*<]|\](?=\()/g, '\\$&');

export function asMarkdown(
  checks: DoctorReport['checks'],
  findings: Finding[],
  hide: (text: string) => string,
): string {
  const home = homedir();
  const shown = (text: string) => plain(hide(home.length > 1 ? text.replaceAll(home, '~') : text));
  const sections = checks.map(({ area, summary }) => {
    const items = findings
      .filter((finding) => finding.area === area)
      .map(
        (each) =>
          `- **${each.severity}** \`${each.id}\`: ${shown(each.message)}${each.path ? ` (${shown(placeOf(each))})` : ''}`,
      );
    return [`## ${area}`, shown(summary), items.join('\n')].filter(Boolean).join('\n\n');
  });
  const system = `Apus ${manifest.version}, Node ${process.versions.node}, ${process.platform} ${release()} ${process.arch}`;
  return ['# Apus doctor', system, ...sections].join('\n\n');
}
