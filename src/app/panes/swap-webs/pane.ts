import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'swap-webs',
  title: 'Swap webs',
  component: lazy(() => import('./SwapWebsPane')),
  slot: 'graph',
  order: 0,
  isSilent: ({ swaps, settings }) => !swaps.some(({ target }) => target === settings.target),
} satisfies PaneDefinition;
