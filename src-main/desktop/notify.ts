import { Notification } from 'electron';
import type { Destination } from '../contract/screens.ts';
import { showWindow } from './window.ts';

const MAX_CHARS = 300;

// One that is collected no longer hears its click.
let latest: Notification[] = [];

export function notify(text: string, then: Destination | (() => void) = { screen: 'chat' }): void {
  // Linux's notification servers read tags, links and pictures among them.
  const body = text.slice(0, MAX_CHARS).toWellFormed().replaceAll('<', '‹').replaceAll('>', '›');
  const notification = new Notification({ title: 'Apus', body });
  notification.on('click', () => (typeof then === 'function' ? then() : showWindow(then))).show();
  latest = [...latest.slice(-19), notification];
}
