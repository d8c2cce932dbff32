import type { PaneDefinition } from '../registry';
import { PassesPane } from './PassesPane';

export default {
  id: 'passes',
  title: 'Passes',
  component: PassesPane,
  slot: 'passes',
  order: 0,
} satisfies PaneDefinition;
