import { Fragment, type ReactNode } from 'react';
import { examples } from '../../lessons/examples';
import { openDocument } from '../state/document';
import { MenuHeading, MenuItem } from '../ui/overlays';

export default function ExampleItems(): ReactNode {
  return examples.map(({ id, group, title, summary, document }, index) => (
    <Fragment key={id}>
      {group !== examples[index - 1]?.group && <MenuHeading>{group}</MenuHeading>}
      <MenuItem detail={summary} onSelect={() => openDocument(document)}>
        {title}
      </MenuItem>
    </Fragment>
  ));
}
