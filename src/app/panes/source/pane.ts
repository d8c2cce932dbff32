import type { PaneDefinition } from '../registry';
import { SourcePane } from './SourcePane';

export default {
  id: 'source',
  title: 'Source',
  component: SourcePane,
  slot: 'source',
  order: 0,
} satisfies PaneDefinition;
