import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'scop',
  title: 'SCoP',
  component: lazy(() => import('./ScopPane')),
  slot: 'graph',
  order: 40,
} satisfies PaneDefinition;
