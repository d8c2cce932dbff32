/** Caches the site. A new version waits until the user asks for it, and the document is saved first. */
import { registerSW } from 'virtual:pwa-register';
import { notify } from '../state/notices';
import { saveNow } from './autosave';

const RETRY_MS = 500;

const reload = () => void saveNow().then(() => location.reload());

/** Once the new version takes over, at any tab's wish, the files of this one are gone from the cache. */
function reloadOnTakeover(): void {
  navigator.serviceWorker.addEventListener('controllerchange', reload);
}

export function workOffline(): void {
  registerSW({
    // The library's own reload leaves out a tab in which the site was first cached.
    onNeedReload: () => {},
    onNeedRefresh() {
      reloadOnTakeover();
      notify({
        id: 'update',
        tone: 'info',
        text: 'A new version of Lanewise is ready. Your work is kept.',
        actions: [{ label: 'Update', run: () => void update().then((isFound) => isFound || reload()) }],
      });
    },
  });
}

/** Reloads the page in the site's newest version. False if that is the one that runs. */
export async function update(): Promise<boolean> {
  const registration = await navigator.serviceWorker?.getRegistration().catch(() => undefined);
  if (!registration || !navigator.serviceWorker.controller) {
    // This page did not come from the cache, and neither will the next.
    reload();
    return true;
  }
  if (!registration.waiting) await registration.update().catch(() => {});
  const { installing } = registration;
  if (installing) await new Promise((resolve) => installing.addEventListener('statechange', resolve));
  if (!registration.waiting) return false;
  reloadOnTakeover();
  // A browser puts the takeover off while the old version answers a request, and looks again only when asked to.
  const ask = () => registration.waiting?.postMessage({ type: 'SKIP_WAITING' });
  ask();
  setInterval(ask, RETRY_MS);
  return true;
}
