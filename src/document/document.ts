/**
 * The one serialisable document. A permalink, a workspace file, an autosave and a lesson step all hold it.
 * Every field but `source` has a default, so a field can be added without a new format version.
 */
import * as z from 'zod/mini';
import { languages } from '../clang/language';

export const MAX_PASSES = 256;

const names = z.array(z.string());

/** What decides the compiler's output, besides the source. */
const settingsSchema = z.object({
  /** Of the source. Without it, IR. */
  language: z.optional(z.enum(languages)),
  /** For clang, quoted as in a shell. */
  cflags: z.optional(z.string()),
  /** Of a dump of LLVM's passes: the stage that ours go on from, as for `--stage`. Without it, the start. */
  stage: z.optional(z.string()),
  /** The targets shown in columns. With none, the module's triple decides. */
  targets: z._default(names, []),
  /** The target whose pipeline the pass list shows. The first, if this is not one of `targets`. */
  focus: z.optional(z.string()),
  /** Just these optional passes, in this order. Without it, the default pipeline. */
  passes: z.optional(z.array(z.string()).check(z.maxLength(MAX_PASSES))),
  disabled: z._default(names, []),
  /** By `PASS.OPTION`. */
  options: z._default(z.record(z.string(), z.union([z.boolean(), z.number(), z.string()])), {}),
});

/** One of LLVM's remarks. Its place is in the program that LLVM compiled. Only records name the function. */
const llvmRemarkSchema = z.object({
  pass: z.string(),
  kind: z.enum(['applied', 'missed', 'note']),
  message: z.string(),
  function: z.optional(z.string()),
  file: z.optional(z.string()),
  line: z.optional(z.number()),
  column: z.optional(z.number()),
});

const selectionSchema = z.object({
  function: z.optional(z.string()),
  stage: z.optional(z.string()),
  /** The diff's older side. Without it, the stage before `stage`. */
  against: z.optional(z.string()),
  /** Source lines, counted from 1, that are marked in every pane. */
  lines: z.optional(z.array(z.int())),
});

const viewSchema = z.object({
  hideUnchanged: z._default(z.boolean(), true),
  ignoreRenumbering: z._default(z.boolean(), true),
  showMetadata: z._default(z.boolean(), false),
  showAttributes: z._default(z.boolean(), false),
  showDebugRecords: z._default(z.boolean(), false),
  showDirectives: z._default(z.boolean(), false),
  intelSyntax: z.optional(z.boolean()),
});

export const documentSchema = z.object({
  source: z.string(),
  title: z.optional(z.string()),
  /** What to look at, in a sentence. An example has one. */
  description: z.optional(z.string()),
  /** What the user set for this document, and not an example or a file's name. It outlasts a paste. */
  chosen: z.optional(z.object({ title: z.optional(z.boolean()), targets: z.optional(z.boolean()) })),
  settings: z.prefault(settingsSchema, {}),
  selection: z.prefault(selectionSchema, {}),
  view: z.prefault(viewSchema, {}),
  /** What the assembly is compared with. */
  baseline: z.optional(z.object({ source: z.string(), settings: settingsSchema })),
  /** LLVM's remarks, with their file's name. `checksum` is of the source that they are about, once that is open. */
  records: z.optional(
    z.object({ name: z.string(), remarks: z.array(llvmRemarkSchema), checksum: z.optional(z.number()) }),
  ),
  /** Panes to bring to the front, by id. It lets an example or a lesson point at a pane in any layout. */
  front: z.optional(names),
  /** The id of the named layout on screen, which the page calls a view. Without it, the pipeline. */
  perspective: z.optional(z.string()),
  /** The pipeline's docking layout. Without it, or if it cannot be restored, the default. */
  layout: z.optional(z.unknown()),
  /** The same for the other perspectives, by id. */
  layouts: z.optional(z.record(z.string(), z.unknown())),
  /** Each pane's own state, by pane id. The pane validates it. */
  panes: z._default(z.record(z.string(), z.unknown()), {}),
});

export type LanewiseDocument = z.output<typeof documentSchema>;
/** A document whose defaults are not filled in yet. */
export type DocumentDraft = z.input<typeof documentSchema>;
export type DocumentSettings = LanewiseDocument['settings'];
export type LlvmRemark = z.output<typeof llvmRemarkSchema>;

export function createDocument(draft: DocumentDraft): LanewiseDocument {
  return documentSchema.parse(draft);
}
