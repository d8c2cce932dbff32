import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'cycles',
  title: 'Cycles',
  component: lazy(() => import('./CyclesPane')),
  slot: 'graph',
  order: 15,
  startsClosed: true,
} satisfies PaneDefinition;
