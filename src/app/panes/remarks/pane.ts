import { lazy } from 'react';
import type { PaneDefinition } from '../registry';

export default {
  id: 'remarks',
  title: 'Remarks',
  component: lazy(async () => ({ default: (await import('./RemarksPane')).RemarksPane })),
  slot: 'notes',
  order: 10,
} satisfies PaneDefinition;
