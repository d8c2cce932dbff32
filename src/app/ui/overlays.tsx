/** Popovers, menus and dialogs, on the browser's own: it does the stacking, the focus and the Escape key. */
import { Check, type LucideIcon, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { Button, type ButtonProps } from './controls';
import './overlays.css';

const MARGIN = 8;

/** Puts a fixed element below `anchor`, or above it if there is more room there, and inside the window. */
export function placeBeside(element: HTMLElement, anchor: Pick<DOMRect, 'left' | 'top' | 'bottom'>): void {
  const { style } = element;
  const [roomAbove, roomBelow] = [anchor.top - MARGIN, innerHeight - anchor.bottom - MARGIN];
  Object.assign(style, { left: '0', maxHeight: '' });
  const goesAbove = element.offsetHeight > roomBelow && roomAbove > roomBelow;
  style.maxHeight = `${goesAbove ? roomAbove : roomBelow}px`;
  style.top = `${goesAbove ? anchor.top - element.offsetHeight - 4 : anchor.bottom + 4}px`;
  style.left = `${Math.max(MARGIN, Math.min(anchor.left, innerWidth - element.offsetWidth - MARGIN))}px`;
}

interface PopoverProps {
  /** The accessible name of what opens. */
  readonly name: string;
  readonly button: ButtonProps;
  /** Rendered only while open. */
  readonly children: ReactNode;
}

export function Popover(props: PopoverProps): ReactNode {
  return <Floating {...props} kind="dialog" />;
}

/** Holds `MenuItem`s, `MenuHeading`s and `<hr>`s. */
export function Menu(props: PopoverProps): ReactNode {
  return <Floating {...props} kind="menu" />;
}

function Floating({ name, button, children, kind }: PopoverProps & { kind: 'menu' | 'dialog' }): ReactNode {
  const id = useId();
  const trigger = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);
  useLayoutEffect(() => {
    if (!isOpen || !panel.current || !trigger.current) return;
    placeBeside(panel.current, trigger.current.getBoundingClientRect());
    panel.current.querySelector<HTMLElement>('button, input, select')?.focus();
  }, [isOpen]);
  const role = { role: kind, 'aria-label': name, onKeyDown: kind === 'menu' ? moveInMenu : keepKey };
  return (
    <>
      <Button ref={trigger} popoverTarget={id} aria-haspopup={kind} aria-expanded={isOpen} {...button} />
      <div
        ref={panel}
        id={id}
        popover="auto"
        className="popover"
        style={{ visibility: isOpen ? undefined : 'hidden' }}
        onToggle={(event) => event.target === panel.current && setOpen(event.newState === 'open')}
        {...role}
      >
        {isOpen && children}
      </div>
    </>
  );
}

/** The list or pane around a popover must not act on its keys. */
function keepKey(event: KeyboardEvent): void {
  event.stopPropagation();
}

function moveInMenu(event: KeyboardEvent<HTMLElement>): void {
  keepKey(event);
  if (event.key === 'Tab') event.currentTarget.hidePopover();
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>('.menu-item')];
  const at = items.indexOf(event.target as HTMLElement);
  const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  items.at(next)?.focus();
}

interface MenuItemProps {
  readonly icon?: LucideIcon;
  /** Makes it a switch, which leaves the menu open. */
  readonly checked?: boolean;
  readonly detail?: string;
  readonly shortcut?: string;
  readonly children: ReactNode;
  onSelect(): void;
}

export function MenuItem({ icon: Icon, checked, detail, shortcut, children, onSelect }: MenuItemProps): ReactNode {
  const isSwitch = checked !== undefined;
  const role = isSwitch ? { role: 'menuitemcheckbox', 'aria-checked': checked } : { role: 'menuitem' };
  return (
    <button
      type="button"
      className="menu-item"
      onClick={(event) => {
        if (!isSwitch) event.currentTarget.closest<HTMLElement>('[popover]')?.hidePopover();
        onSelect();
      }}
      {...role}
    >
      {isSwitch ? <Check className={checked ? undefined : 'unchecked'} /> : Icon && <Icon />}
      <span>
        {children}
        {detail && <small>{detail}</small>}
      </span>
      {shortcut && <kbd>{shortcut}</kbd>}
    </button>
  );
}

export function MenuHeading({ children }: { children: ReactNode }): ReactNode {
  return <div className="menu-heading">{children}</div>;
}

interface DialogProps {
  readonly title: string;
  /** Without the title bar and the padding. */
  readonly bare?: boolean;
  readonly children: ReactNode;
  onClose(): void;
}

/** Modal for as long as it is rendered. An element with `data-autofocus` gets the focus. */
export function Dialog({ title, bare, children, onClose }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>('[data-autofocus]')?.focus();
    // Closing gives the focus back.
    return () => element?.close();
  }, []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: this is a click on the backdrop, and Escape is its key
    <dialog
      ref={dialog}
      className="dialog"
      aria-label={title}
      onCancel={onClose}
      onClick={(event) => event.target === dialog.current && onClose()}
    >
      {!bare && (
        <header>
          <h2>{title}</h2>
          <Button icon={X} label="Close" onClick={onClose} />
        </header>
      )}
      {bare ? children : <div className="dialog-body">{children}</div>}
    </dialog>
  );
}
