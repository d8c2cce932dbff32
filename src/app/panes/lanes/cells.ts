import type { CSSProperties } from 'react';
import type { Cell, Strip } from '../../../worker/run/protocol';
import { classes } from '../../ui/controls';

/** Lane 0 is blue, and the last comes round through green and yellow to red. */
export function dye(hue: number | undefined): CSSProperties | undefined {
  return hue === undefined ? undefined : ({ '--hue': 255 - 300 * hue } as CSSProperties);
}

export function cellClass({ text, hue, isInactive, mark, expected }: Cell): string {
  const isOff = isInactive || text === 'poison';
  return classes('lane', isOff ? 'inactive' : hue !== undefined && 'dyed', mark, expected !== undefined && 'wrong');
}

export function cellWords({ text, isInactive, mark, expected }: Cell): string {
  return [text, isInactive && 'inactive', mark, expected && `should be ${expected}`].filter(Boolean).join(', ');
}

/** Of the widest cell, in characters. */
export function columnsOf(strips: readonly Strip[]): number {
  const lengths = strips.flatMap(({ cells }) => cells.map(({ text }) => text.length));
  return lengths.reduce((widest, length) => Math.max(widest, length), 1);
}
