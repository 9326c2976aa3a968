import { finding, type Check } from './check.ts';
import { configFile } from './config-file.ts';

export const checkMeaning: Check = async (patient) => {
  const { memory, models } = patient.config();
  const { enabled, model } = memory.meaning;
  if (!enabled) return { findings: [] };
  const at = configFile(patient).at(['memory', 'meaning', 'model']);
  const effect = 'so memory is searched by keywords alone.';
  if (model) {
    const message = `Search by meaning is set to use ${model}, but that provider is not connected, ${effect}`;
    const isKnown = Object.hasOwn(models.providers, model.split('/')[0] ?? '');
    return { findings: isKnown ? [] : [finding('model.search-provider-missing', 'warning', message, at)] };
  }
  const { downloadState } = await import('../memory/meaning/local-model.ts');
  const message = `Search by meaning is on, but its model is not downloaded, ${effect} Get it on the Memory screen, or with "apus memory index".`;
  return {
    findings: downloadState(patient.paths).isWhole
      ? []
      : [finding('model.search-model-missing', 'warning', message)],
  };
};
