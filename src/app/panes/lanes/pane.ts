import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'lanes',
  title: 'Lanes',
  component: lazy(() => import('./LanesPane')),
  slot: 'graph',
  order: 30,
  passBadge: lazy(() => import('./check/CheckBadge')),
  statusItem: lazy(() => import('./check/CheckStatus')),
} satisfies PaneDefinition;
