import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'compare',
  title: 'Compare',
  component: lazy(() => import('./ComparePane')),
  slot: 'graph',
  order: 25,
  startsClosed: true,
} satisfies PaneDefinition;
