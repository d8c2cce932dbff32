import { type ComponentType, lazy } from 'react';
import { create } from 'zustand';

export interface DialogProps {
  onClose(): void;
}

type DialogComponent = ComponentType<DialogProps>;

export const useDialog = create<{ Dialog?: DialogComponent }>(() => ({}));

/** The component renders a `Dialog`, and may be `lazy`. It replaces any that is open. */
export function openDialog(Dialog: DialogComponent): void {
  useDialog.setState({ Dialog });
}

export const dialogs = {
  about: lazy(() => import('./AboutDialog')),
  examples: lazy(() => import('./ExamplesDialog')),
  gettingIr: lazy(() => import('./GettingIrDialog')),
  palette: lazy(() => import('./Palette')),
  recent: lazy(() => import('./RecentDialog')),
  rename: lazy(() => import('./RenameDialog')),
  share: lazy(() => import('./ShareDialog')),
  shortcuts: lazy(() => import('./ShortcutsDialog')),
};
