import { isHealthy, type DoctorReport, type Finding } from '../../contract/doctor.ts';
import { ApusError } from '../../contract/error.ts';
import type { Output } from '../../contract/procedures.ts';
import { jsonOption, type Cli } from '../cli.ts';
import { report } from '../output.ts';

function describeFinding({ id, severity, message, path, line, fix, fixOnRequest }: Finding): string {
  const place = path && (line || !message.includes(path)) ? ` (${path}${line ? `:${line}` : ''})` : '';
  const remedy = fix
    ? `\n      "apus doctor --fix${fixOnRequest ? ` --only ${id}` : ''}" can do this: ${fix}.`
    : '';
  return `    ${severity} [${id}]: ${message}${place}${remedy}`;
}

function describeReport({ checks, findings }: DoctorReport, inFull = false): string {
  if (isHealthy(findings) && !inFull) {
    const remarks = [...new Set(findings.map(({ remark }) => remark))].join(', ');
    return remarks ? `All is well (${remarks}; "apus doctor --all" says more).` : 'All is well.';
  }
  const lines = checks.flatMap(({ area, summary, skipped }) => {
    const own = findings.filter((finding) => finding.area === area);
    const has = (severity: Finding['severity']) => own.some((finding) => finding.severity === severity);
    return [
      `${has('error') ? '✗' : has('warning') ? '!' : skipped ? '-' : '✓'} ${area}: ${summary}`,
      ...own.map(describeFinding),
    ];
  });
  return lines.join('\n');
}

function describeFix(
  { fix, problem, files }: Output<'doctor.fix'>['fixes'][number],
  dryRun: boolean,
): string {
  if (problem) return `Not done: ${fix}. ${problem}`;
  if (!dryRun) return `Done: ${fix}`;
  return [`Would do: ${fix}`, ...files.map(({ path, patch, note }) => `--- ${path}\n${note ?? patch}`)].join(
    '\n',
  );
}

const describeUndo = ({ undone }: Output<'doctor.undo'>) =>
  undone
    .map(({ fix, problem }) => (problem ? `Not undone: ${fix}. ${problem}` : `Undone: ${fix}`))
    .join('\n') || 'There is no fix to undo.';

export function addDoctorCommand({ program, call }: Cli): void {
  program
    .command('doctor')
    .description(
      'check that Apus is in working order; it changes nothing unasked, and fails if it finds an error',
    )
    .option('--fix', 'apply the safe fixes')
    .option('--dry-run', 'show what the fixes would change, and change nothing')
    .option(
      '--only <id>',
      'with --fix or --dry-run: just the fixes of this finding, also those that are not applied unasked',
    )
    .option('--undo', 'take back the last fixes')
    .option('--model', 'also send each model a test message')
    .option('--deep', 'read large databases to their end')
    .option('--all', 'list every check, even when all is well')
    .option('--markdown', 'print a report to pass on, with secrets removed')
    .option('--agent <id>', "leave out other agents' findings")
    .addOption(jsonOption())
    .action(async (options) => {
      const { fix = false, dryRun = false, model, deep, only, agent } = options;
      if (options.undo && (fix || dryRun))
        throw new ApusError('invalid_input', 'Give --undo by itself, without --fix or --dry-run.');
      if (only && !fix && !dryRun)
        throw new ApusError('invalid_input', 'Give --only together with --fix or --dry-run.');
      if (options.undo) {
        const result = await call('doctor.undo', {});
        const { findings } = options.json ? await call('doctor.run', {}) : { findings: [] };
        report(options, { ...result, findings }, describeUndo);
        if (result.undone.some(({ problem }) => problem)) process.exitCode = 1;
        return;
      }
      const { fixes } =
        fix || dryRun
          ? await call('doctor.fix', { dryRun, deep, agentId: agent, only: only ? { id: only } : undefined })
          : { fixes: [] };
      const result = await call('doctor.run', { model, deep, agentId: agent });
      const done = fixes.map((each) => describeFix(each, dryRun));
      if (!dryRun && fixes.length > 0 && result.lastFixes) done.push('"apus doctor --undo" takes this back.');
      if (only && fixes.length === 0) done.push(`No finding ${only} has a fix.`);
      const { markdown, ...rest } = result;
      report(options, { ...rest, fixes }, () =>
        options.markdown ? markdown : [...done, describeReport(result, options.all ?? model)].join('\n'),
      );
      if (
        result.findings.some(({ severity }) => severity === 'error') ||
        fixes.some(({ problem }) => problem)
      )
        process.exitCode = 1;
    });
}
