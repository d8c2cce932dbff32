import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'control-flow',
  title: 'Control flow',
  component: lazy(() => import('./ControlFlowPane')),
  slot: 'graph',
  order: 20,
} satisfies PaneDefinition;
