import type { ComponentType } from 'react';
import { create } from 'zustand';
import { lazyPart } from '../ui/lazy-part';

export interface DialogProps {
  onClose(): void;
}

type DialogComponent = ComponentType<DialogProps>;

export const useDialog = create<{ Dialog?: DialogComponent }>(() => ({}));

/** The component renders a `Dialog`, and may be a `lazyPart`. It replaces any that is open. */
export function openDialog(Dialog: DialogComponent): void {
  useDialog.setState({ Dialog });
}

export const dialogs = {
  about: lazyPart(() => import('./AboutDialog')),
  examples: lazyPart(() => import('./ExamplesDialog')),
  gettingIr: lazyPart(() => import('./GettingIrDialog')),
  palette: lazyPart(() => import('./Palette')),
  recent: lazyPart(() => import('./RecentDialog')),
  rename: lazyPart(() => import('./RenameDialog')),
  share: lazyPart(() => import('./ShareDialog')),
  shortcuts: lazyPart(() => import('./ShortcutsDialog')),
};
