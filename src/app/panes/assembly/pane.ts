import type { PaneDefinition } from '../registry';
import { AssemblyPane } from './AssemblyPane';

export default {
  id: 'assembly',
  title: 'Assembly',
  component: AssemblyPane,
  slot: 'assembly',
  order: 0,
  hasOwnRegions: true,
} satisfies PaneDefinition;
