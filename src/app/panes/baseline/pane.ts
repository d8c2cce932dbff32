import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'baseline',
  title: 'Baseline',
  component: lazy(() => import('./BaselinePane')),
  slot: 'diff',
  order: 10,
} satisfies PaneDefinition;
