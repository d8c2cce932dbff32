/** Tells what the user made of a document from the way that they look at it. */
import type { LanewiseDocument } from '../../document/document';

const VIEW_FIELDS = [
  'selection',
  'view',
  'front',
  'layout',
  'layouts',
  'perspective',
  'chosen',
  'description',
  'lanewise',
];

function workFields(...documents: LanewiseDocument[]): (keyof LanewiseDocument)[] {
  const fields = new Set(documents.flatMap(Object.keys).filter((field) => !VIEW_FIELDS.includes(field)));
  return [...fields] as (keyof LanewiseDocument)[];
}

/** A pane that changes work in its own state says so, with `keepDocument`. */
export function isEdit(now: LanewiseDocument, before: LanewiseDocument): boolean {
  return workFields(now, before).some((field) => field !== 'panes' && now[field] !== before[field]);
}

export function holdSameWork(a: LanewiseDocument, b: LanewiseDocument): boolean {
  return workFields(a, b).every((field) => JSON.stringify(a[field]) === JSON.stringify(b[field]));
}
