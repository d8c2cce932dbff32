import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'side-by-side',
  title: 'Side by side',
  component: lazy(() => import('./SideBySidePane')),
  slot: 'diff',
  order: 30,
  startsClosed: true,
} satisfies PaneDefinition;
