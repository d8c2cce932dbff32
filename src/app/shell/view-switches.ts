import type { View } from '../../worker/protocol';

/** How listings are shown. */
export const viewSwitches: readonly { readonly name: keyof View; readonly title: string }[] = [
  { name: 'ignoreRenumbering', title: 'Ignore renumbering' },
  { name: 'showMetadata', title: 'Show metadata' },
  { name: 'showAttributes', title: 'Show attributes' },
  { name: 'showDebugRecords', title: 'Show debug records, with metadata' },
  { name: 'showDirectives', title: 'Show directives' },
  { name: 'intelSyntax', title: 'Intel syntax for x86' },
];
