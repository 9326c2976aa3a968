import { finding, type Check } from './check.ts';

export const checkTelegram: Check = async (patient) => {
  const config = patient.config();
  if (!config.channels.telegram.botToken) return { findings: [] };
  const { telegramProblems } = await import('../channels/problems.ts');
  const findings = telegramProblems(config, patient.workspaces()[0]?.database).map(
    ({ id, severity, message }) => finding(`gateway.telegram-${id}`, severity, message),
  );
  return { findings };
};
