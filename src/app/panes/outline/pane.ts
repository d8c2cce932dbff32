import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'outline',
  title: 'Outline',
  component: lazy(() => import('./OutlinePane')),
  slot: 'source',
  order: 20,
} satisfies PaneDefinition;
