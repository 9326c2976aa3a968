// Looks for Ollama and LM Studio on this computer: on loopback only, and with no key.
import { setTimeout as sleep } from 'node:timers/promises';
import { providerPresets, type LocalServer } from '../contract/models.ts';
import { offeredModels } from './suggest-model.ts';

const PATIENCE_MS = 3000;
const portVariables = { ollama: 'OLLAMA_HOST', lmstudio: 'LMSTUDIO_HOST' } as const;

type Local = keyof typeof portVariables;

export const isLocal = (provider: string): provider is Local => Object.hasOwn(portVariables, provider);

export function localAddress(provider: Local): string {
  const address = new URL(providerPresets[provider].baseUrl);
  address.port = /:(\d+)(\/|$)/.exec(process.env[portVariables[provider]]?.trim() ?? '')?.[1] ?? address.port;
  return address.href.replace(/\/$/, '');
}

async function lookFor(provider: Local): Promise<LocalServer[]> {
  const { api } = providerPresets[provider];
  const baseUrl = localAddress(provider);
  const offered = await Promise.race([
    offeredModels({ api, baseUrl, apiKey: '' }).catch(() => undefined),
    sleep(PATIENCE_MS, undefined, { ref: false }),
  ]);
  return offered ? [{ provider, baseUrl, ...offered }] : [];
}

export const findLocalServers = async () =>
  (await Promise.all([lookFor('ollama'), lookFor('lmstudio')])).flat();
