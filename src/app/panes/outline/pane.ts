import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'outline',
  title: 'Outline',
  component: lazy(() => import('./OutlinePane')),
  slot: 'notes',
  order: 20,
} satisfies PaneDefinition;
