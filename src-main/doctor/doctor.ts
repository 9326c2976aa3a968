import { doctorAreas, type DoctorArea, type DoctorReport } from '../contract/doctor.ts';
import { toFailure } from '../contract/error.ts';
import { rest } from '../platform/pace.ts';
import { isDamage } from '../platform/sqlite-file.ts';
import { finding, type Check, type Diagnosis, type Patient, type Report, type Wishes } from './check.ts';
import { checkConfig } from './config-check.ts';
import { checkDatabases } from './database-check.ts';
import { checkDisks } from './disk-check.ts';
import { checkFacts } from './fact-check.ts';
import { checkFolders } from './folder-check.ts';
import { checkGateway } from './gateway-check.ts';
import { checkGit } from './git-check.ts';
import { checkIntegrity } from './integrity-check.ts';
import { checkJobs } from './job-check.ts';
import { checkKeychain } from './keychain-check.ts';
import { checkLegacy } from './legacy-check.ts';
import { checkMeaning } from './meaning-check.ts';
import { checkModel } from './model-check.ts';
import { withPatient, type Visitor } from './patient.ts';
import { checkPermissions } from './permission-check.ts';
import { checkPlainKeys } from './plain-key-check.ts';
import { lastRunIn } from './plan/journal.ts';
import { asMarkdown, secretHider } from './report.ts';
import { checkSafety } from './safety-check.ts';
import { checkSandbox } from './sandbox-check.ts';
import { checkSkills } from './skill-check.ts';
import { checkTelegram } from './telegram-check.ts';
import { checkWorkspaces } from './workspace-check.ts';

const checks: Record<DoctorArea, Check[]> = {
  config: [checkConfig, checkPlainKeys, checkPermissions, checkSafety],
  workspace: [checkWorkspaces, checkSkills, checkJobs, checkFacts, checkIntegrity, checkFolders],
  git: [checkGit],
  keychain: [checkKeychain],
  model: [checkModel, checkMeaning],
  gateway: [checkGateway, checkSandbox, checkTelegram],
  storage: [checkDatabases, checkDisks],
  legacy: [checkLegacy],
};

// While the config is broken these are looked at on a guess, and nothing is changed on one.
const OF_AGENTS: DoctorArea[] = ['workspace', 'git', 'legacy'];
const GUESSED = ' (as far as can be told; fixes wait until the settings file is mended)';

/** One check's failure is a finding, and never stops the others. */
async function run(area: DoctorArea, check: Check, patient: Patient): Promise<Report> {
  await rest();
  try {
    return await check(patient);
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code === 'config_invalid')
      return { summary: 'Not checked until the settings file is mended', skipped: true, findings: [] };
    // The storage check comes last, and now reads to the end to find it.
    if (isDamage(error)) patient.wishes.deep = true;
    const said = isDamage(error) ? 'This could not be checked, because a database is damaged.' : message;
    return { summary: 'Could not be checked', findings: [finding(`${area}.check-failed`, 'error', said)] };
  }
}

async function reportsOf(patient: Patient) {
  const reports = new Map<DoctorArea, Report[]>();
  const runArea = async (area: DoctorArea) =>
    void reports.set(area, await Promise.all(checks[area].map((check) => run(area, check, patient))));
  // Those that wait for other programs start first.
  const order = new Set<DoctorArea>(['git', 'gateway', 'keychain', ...doctorAreas]);
  order.delete('storage');
  await Promise.all([...order].map(runArea));
  await runArea('storage');
  return doctorAreas.map((area) => ({ area, own: reports.get(area) ?? [] }));
}

export function examine(
  visitor: Visitor,
  wishes: Wishes = {},
): Promise<Omit<DoctorReport, 'findings'> & { findings: Diagnosis[] }> {
  return withPatient(visitor, { ...wishes }, async (patient, database) => {
    const reports = await reportsOf(patient);
    const hide = secretHider(patient.paths);
    const isBroken = reports.some(({ own }) => own.some(({ skipped }) => skipped));
    const isGuess = (area: DoctorArea) => isBroken && OF_AGENTS.includes(area);
    const findings = reports
      .flatMap(({ own }) => own.flatMap((report) => report.findings))
      .map((each) => (isGuess(each.area) ? { ...each, fix: undefined, steps: undefined } : each))
      .map((each) => ({ ...each, message: hide(each.message), fix: each.fix && hide(each.fix) }));
    const summaries = reports.map(({ area, own }) => ({
      area,
      summary: hide(own[0]?.summary ?? '') + (isGuess(area) && !own[0]?.skipped ? GUESSED : ''),
      skipped: own[0]?.skipped,
    }));
    const last = findings.some(({ id }) => /^storage.database-(damaged|unreadable)/.test(id))
      ? undefined
      : lastRunIn(database(), 'doctor');
    return {
      findings,
      checks: summaries,
      configPath: patient.paths.config,
      lastFixes: last && { at: last.at, fixes: last.titles },
      markdown: asMarkdown(summaries, findings, hide),
    };
  });
}
