import type { DocumentDraft } from '../../document/document';

export interface Example {
  /** Unique among the examples. */
  readonly id: string;
  /** The idea that it is listed under. */
  readonly group: string;
  readonly title: string;
  /** What to look at, in one sentence. */
  readonly summary: string;
  /** The C that it stands for. */
  readonly c: string;
  readonly document: DocumentDraft;
  /** The remark that it is there to show, as `PASS CODE`. A search finds it by that too, and a test looks for it. */
  readonly shows?: string;
}

/** Gives the document the example's title. */
export function example(fields: Example): Example {
  return { ...fields, document: { title: fields.title, ...fields.document } };
}
