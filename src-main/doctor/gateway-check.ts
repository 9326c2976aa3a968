import { createServer } from 'node:net';
import { isPortTaken, LOOPBACK, portTakenMessage } from '../config/port.ts';
import { finding, withFixOnRequest, type Check, type Diagnosis, type Patient } from './check.ts';
import { configFile } from './config-file.ts';
import { configEdits } from './plan/config-steps.ts';

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = createServer().once('error', () => resolve(false));
    probe.listen(port, LOOPBACK, () => probe.close(() => resolve(true)));
  });
}

/** Programs may know the old port, so it is changed only on request. */
async function portTaken(patient: Patient, port: number): Promise<Diagnosis> {
  const key = ['gateway', 'port'];
  const found = finding('gateway.port-taken', 'error', portTakenMessage(port), configFile(patient).at(key));
  for (let other = port + 1; other <= Math.min(port + 20, 65_535); other++)
    if (await isFree(other))
      return withFixOnRequest(found, `Use port ${other}`, [configEdits([[key, other]])]);
  return found;
}

export const checkGateway: Check = async (patient) => {
  const { state, url, problem } = await patient.gateway.status();
  if (state === 'running') {
    const { parsed, at } = configFile(patient);
    const wanted = 'config' in parsed ? parsed.config.gateway.port : 0;
    const message = `The settings give port ${wanted}, which takes effect once you restart your agent from the tray, or with "apus gateway restart".`;
    const isBehind = wanted !== 0 && !url?.endsWith(`:${wanted}`);
    return {
      summary: 'Running',
      findings: isBehind ? [finding('gateway.restart', 'info', message, at(['gateway', 'port']))] : [],
    };
  }
  if (state === 'starting') return { summary: 'Starting', findings: [] };
  const { port } = patient.config().gateway;
  if (!(await isFree(port))) return { summary: 'Not running', findings: [await portTaken(patient, port)] };
  // A port that was taken has been changed or freed since.
  if (problem && !isPortTaken(problem))
    return { summary: 'Not running', findings: [finding('gateway.failed', 'error', problem)] };
  return { summary: 'Stopped', findings: [] };
};
