import { registerSW } from 'virtual:pwa-register';
import { notify } from '../state/notices';
import { saveNow } from './autosave';

/** Caches the site. A new version waits until the user asks for it, and the document is saved first. */
export function workOffline(): void {
  const update = registerSW({
    onNeedRefresh: () =>
      notify({
        id: 'update',
        tone: 'info',
        text: 'A new version of Lanewise is ready. Your work is kept.',
        actions: [{ label: 'Update', run: () => void saveNow().then(() => update()) }],
      }),
  });
}
