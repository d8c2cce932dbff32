/** The small parts that every pane is made of. */
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import './controls.css';

export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(' ');
}

export interface ButtonProps extends ComponentProps<'button'> {
  readonly icon?: LucideIcon;
  /** For a button without text: its accessible name and its tooltip. */
  readonly label?: string;
  readonly look?: 'plain' | 'outlined' | 'primary';
}

export function Button({ icon: Icon, label, look, className, children, ...rest }: ButtonProps): ReactNode {
  const style = classes('button', look, !children && 'icon-only', className);
  return (
    <button type="button" className={style} aria-label={label} title={label} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export interface Choice<Value extends string> {
  readonly value: Value;
  readonly label: string;
}

/** Choices that are their own labels. */
export function plainChoices<Value extends string>(values: readonly Value[]): Choice<Value>[] {
  return values.map((value) => ({ value, label: value }));
}

interface ChoiceProps<Value extends string> {
  readonly label: string;
  readonly value: Value;
  readonly choices: readonly Choice<Value>[];
  readonly className?: string;
  onChange(value: NoInfer<Value>): void;
}

export function Select<Value extends string>(props: ChoiceProps<Value>): ReactNode {
  const { label, value, choices, className, onChange } = props;
  return (
    <select
      className={classes('field', className)}
      aria-label={label}
      title={label}
      value={value}
      onChange={(event) => onChange(event.target.value as Value)}
    >
      {choices.map((choice) => (
        <option key={choice.value} value={choice.value}>
          {choice.label}
        </option>
      ))}
    </select>
  );
}

/** A few choices side by side. */
export function Segmented<Value extends string>(props: ChoiceProps<Value>): ReactNode {
  const { label, value, choices, className, onChange } = props;
  return (
    <fieldset className={classes('segmented', className)} aria-label={label}>
      {choices.map((choice) => (
        <Button key={choice.value} aria-pressed={choice.value === value} onClick={() => onChange(choice.value)}>
          {choice.label}
        </Button>
      ))}
    </fieldset>
  );
}

/** A field's `ref`. It shows `text` unless the field has the focus, so that what is half typed stays. */
export const showing = (text: string) => (field: HTMLInputElement | HTMLTextAreaElement | null) => {
  if (field && field !== document.activeElement) field.value = text;
};

export type Tone = 'good' | 'bad' | 'warn' | 'accent' | 'muted';

type Toned<Tag extends 'span' | 'div'> = ComponentProps<Tag> & { readonly tone?: Tone };

export function Badge({ tone = 'muted', className, ...rest }: Toned<'span'>): ReactNode {
  return <span className={classes('badge', tone, className)} {...rest} />;
}

/** A line across the top of a pane. */
export function Banner({ tone = 'muted', className, ...rest }: Toned<'div'>): ReactNode {
  return <div className={classes('banner', tone, className)} {...rest} />;
}

export function Toolbar({ className, ...rest }: ComponentProps<'div'>): ReactNode {
  return <div className={classes('toolbar', className)} {...rest} />;
}

/** Takes the rest of a pane's height. The keyboard can scroll it. */
export function ScrollArea({ className, ...rest }: ComponentProps<'div'>): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the focus
  return <div className={classes('scroll-area', className)} tabIndex={0} {...rest} />;
}

/** What a pane says when it has nothing to show: what is missing, and then why or what to do. */
export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children && <div>{children}</div>}
    </div>
  );
}

/** Lines added and removed. */
export function ChangeCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="code" title={`${counted(added, 'line')} added, ${removed} removed`}>
      <span className="good">+{added}</span> <span className="bad">−{removed}</span>
    </span>
  );
}

export function counted(count: number, noun: string): string {
  return `${count < 1000 ? count : count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
