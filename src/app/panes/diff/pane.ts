import type { PaneDefinition } from '../registry';
import { DiffPane } from './DiffPane';

export default {
  id: 'diff',
  title: 'Diff',
  component: DiffPane,
  slot: 'diff',
  order: 0,
} satisfies PaneDefinition;
