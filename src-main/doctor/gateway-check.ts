import { createServer } from 'node:net';
import { LOOPBACK, portTakenMessage } from '../config/port.ts';
import { finding, type Check } from './check.ts';
import { configFile } from './config-file.ts';

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = createServer().once('error', () => resolve(false));
    probe.listen(port, LOOPBACK, () => probe.close(() => resolve(true)));
  });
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
  if (problem) return { summary: 'Not running', findings: [finding('gateway.failed', 'error', problem)] };
  const { port } = patient.config().gateway;
  const findings = (await isFree(port))
    ? []
    : [
        finding(
          'gateway.port-taken',
          'error',
          portTakenMessage(port),
          configFile(patient).at(['gateway', 'port']),
        ),
      ];
  return { summary: 'Stopped', findings };
};
