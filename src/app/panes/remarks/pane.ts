import type { PaneDefinition } from '../registry';
import { RemarksPane } from './RemarksPane';

export default {
  id: 'remarks',
  title: 'Remarks',
  component: RemarksPane,
  slot: 'notes',
  order: 10,
} satisfies PaneDefinition;
