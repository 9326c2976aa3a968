import { BrowserWindow, dialog, ipcMain } from 'electron';
import { CALL_CHANNEL, CHOOSE_CHANNEL, EVENT_CHANNEL, type Outcome } from '../contract/bridge.ts';
import { ApusError, toFailure } from '../contract/error.ts';
import { PAGE_ROOT } from './page.ts';
import type { Services } from './services.ts';

/** A page that has asked for nothing for this long has drawn its first screen. */
const SETTLED_MS = 250;

async function choosePath(window: BrowserWindow, kind: unknown, suggestion: unknown) {
  const defaultPath = typeof suggestion === 'string' && suggestion ? suggestion : undefined;
  if (kind === 'save-file')
    return (await dialog.showSaveDialog(window, { defaultPath })).filePath || undefined;
  const { filePaths } = await dialog.showOpenDialog(window, {
    defaultPath,
    properties: kind === 'folder' ? ['openDirectory', 'createDirectory'] : ['openFile'],
  });
  return filePaths[0];
}

export function serveContract(services: Promise<Services>, onsettled: () => void): void {
  let settling: NodeJS.Timeout | undefined;
  ipcMain.handle(CHOOSE_CHANNEL, ({ sender, senderFrame }, kind: unknown, suggestion: unknown) => {
    const window = senderFrame?.url.startsWith(PAGE_ROOT) && BrowserWindow.fromWebContents(sender);
    return window ? choosePath(window, kind, suggestion) : undefined;
  });
  ipcMain.handle(CALL_CHANNEL, async ({ senderFrame }, name: unknown, input: unknown): Promise<Outcome> => {
    try {
      if (!senderFrame?.url.startsWith(PAGE_ROOT))
        throw new ApusError('forbidden', 'Only the Apus window may call Apus.');
      const { call } = await services;
      settling?.refresh();
      return { ok: true, value: await call(String(name) as never, input as never) };
    } catch (error) {
      return { ok: false, failure: toFailure(error) };
    } finally {
      clearTimeout(settling);
      settling = setTimeout(onsettled, SETTLED_MS);
    }
  });
  void services.then(({ host }) =>
    host.onEvent((event) => {
      for (const { webContents } of BrowserWindow.getAllWindows()) {
        if (!webContents.isDestroyed()) webContents.send(EVENT_CHANNEL, event);
      }
    }),
  );
}
