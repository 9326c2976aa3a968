import { finding, type Check } from './check.ts';

export const checkTelegram: Check = async (patient) => {
  const config = patient.config();
  if (!config.channels.telegram.botToken) return { findings: [] };
  const { telegramProblems } = await import('../channels/problems.ts');
  const findings = telegramProblems(config, patient.paths, patient.workspaces()[0]?.database)
    // The keychain check names every key that is missing.
    .filter(({ id }) => id !== 'token-missing')
    .map(({ id, severity, message }) => finding(`gateway.telegram-${id}`, severity, message));
  return { findings };
};
