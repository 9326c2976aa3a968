// The local model, pinned to its bytes. docs/meaning.md says how it was chosen.
import { basename, join } from 'node:path';
import { statIfPresent } from '../../platform/files.ts';
import type { StatePaths } from '../../platform/paths.ts';

export interface HubModel {
  name: string;
  revision: string;
  files: { path: string; bytes: number; sha256: string }[];
}

export const localModel: HubModel = {
  name: 'Xenova/all-MiniLM-L6-v2',
  revision: '751bff37182d3f1213fa05d7196b954e230abad9',
  files: [
    {
      path: 'tokenizer_config.json',
      bytes: 366,
      sha256: '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
    },
    {
      path: 'tokenizer.json',
      bytes: 711_661,
      sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
    },
    {
      path: 'onnx/model_quantized.onnx',
      bytes: 22_972_370,
      sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
    },
  ],
};

export const modelFolder = ({ root }: StatePaths, { name } = localModel) =>
  join(root, 'models', basename(name));

/** A file gets its own name only once its hash has been checked. */
export const placesOf = (folder: string, path: string) => ({
  whole: join(folder, basename(path)),
  partial: join(folder, `${basename(path)}.part`),
});

export const sizeOf = (file: string) => Number(statIfPresent(file)?.size ?? 0);

export function downloadState(paths: StatePaths, model = localModel) {
  const state = { isWhole: true, done: 0, total: 0 };
  for (const { path, bytes } of model.files) {
    const { whole, partial } = placesOf(modelFolder(paths, model), path);
    const isWhole = sizeOf(whole) === bytes;
    state.isWhole &&= isWhole;
    state.done += isWhole ? bytes : sizeOf(partial);
    state.total += bytes;
  }
  return state;
}
