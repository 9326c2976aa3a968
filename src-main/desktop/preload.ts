import { contextBridge, ipcRenderer } from 'electron';
import { CALL_CHANNEL, CHOOSE_CHANNEL, EVENT_CHANNEL, GO_CHANNEL, type Bridge } from '../contract/bridge.ts';
import type { ApusEvent } from '../contract/events.ts';
import type { Destination } from '../contract/screens.ts';

// Each part of a screen listens for itself.
ipcRenderer.setMaxListeners(0);

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  choosePath: (kind, suggestion) => ipcRenderer.invoke(CHOOSE_CHANNEL, kind, suggestion),
  onGo: (listener) => void ipcRenderer.on(GO_CHANNEL, (_, destination: Destination) => listener(destination)),
  onEvent(listener) {
    const forward = (_: unknown, event: ApusEvent) => listener(event);
    ipcRenderer.on(EVENT_CHANNEL, forward);
    return () => void ipcRenderer.off(EVENT_CHANNEL, forward);
  },
};

contextBridge.exposeInMainWorld('apus', bridge);
