export const LOOPBACK = '127.0.0.1';

const TAKEN = 'Another program is using port';

export const isPortTaken = (problem: string) => problem.startsWith(TAKEN);

export const portTakenMessage = (port: number) =>
  `${TAKEN} ${port}. Close it, or choose another port under Doctor, or with "apus config set gateway.port ${port + 1}".`;
