import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'loops',
  title: 'Loops',
  component: lazy(() => import('./LoopsPane')),
  slot: 'graph',
  order: 20,
} satisfies PaneDefinition;
