import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'loops',
  title: 'Loops',
  component: lazy(() => import('./LoopsPane')),
  slot: 'graph',
  order: 10,
  isSilent: ({ loops, stages, continuesFrom }) =>
    !continuesFrom && loops.length === 0 && stages.some(({ name, status }) => name === 'vectorize' && status !== 'off'),
} satisfies PaneDefinition;
