import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'lessons',
  title: 'Lessons',
  component: lazy(() => import('./LessonsPane')),
  slot: 'guide',
  order: 0,
  startsClosed: true,
} satisfies PaneDefinition;
