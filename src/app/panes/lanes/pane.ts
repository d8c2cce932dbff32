import { lazy } from 'react';
import { lazyPart } from '../../ui/lazy-part';
import type { PaneDefinition } from '../registry';

export default {
  id: 'lanes',
  title: 'Lanes',
  component: lazy(() => import('./LanesPane')),
  slot: 'graph',
  order: 30,
  passBadge: lazyPart(() => import('./check/CheckBadge')),
  statusItem: lazyPart(() => import('./check/CheckStatus')),
} satisfies PaneDefinition;
