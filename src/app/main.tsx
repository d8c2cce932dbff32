import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './App';
import { startCompiling } from './client/driver';
import { reportCrashes } from './shell/crashes';
import { isEmbedded } from './state/preferences';
import { startAutosave } from './storage/autosave';
import { workOffline } from './storage/offline';
import { openFirstDocument } from './storage/startup';

/** Caching the site fetches all of it, which must not compete with the first view. */
const OFFLINE_DELAY_MS = 2000;

async function start(): Promise<void> {
  startAutosave();
  reportCrashes();
  await openFirstDocument();
  startCompiling();
  createRoot(document.getElementById('root') ?? document.body).render(<App />);
  if (!isEmbedded) setTimeout(workOffline, OFFLINE_DELAY_MS);
}

void start();
