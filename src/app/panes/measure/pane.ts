import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'measure',
  title: 'Measure',
  component: lazy(() => import('./MeasurePane')),
  slot: 'graph',
  order: 16,
  startsClosed: true,
} satisfies PaneDefinition;
