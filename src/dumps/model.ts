/** A dump of LLVM's passes as it is kept: each function's history, with a text only where a pass changed it. */

/** What LLVM printed of one function. */
export interface Print {
  /** `loop` is one loop with the blocks round it. `unseen` is a change whose result is missing from the dump. */
  readonly form: 'ir' | 'loop' | 'machine' | 'unseen' | 'deleted';
  /** A line of the dump that is no part of the function is left blank, so that lines count on from `line`. */
  readonly text: string;
  readonly line: number;
  /** The function's string attributes, such as its CPU, which only a print of the module shows. */
  readonly attributes?: string;
  /** Whether its `!7` and `#0` are those of `Dump.annotations`. LLVM numbers them afresh in each print. */
  readonly isAnnotated?: boolean;
  /** It is a body from `-print-changed=diff`, under the `define` of an earlier print. */
  readonly isDiff?: boolean;
}

/** One run of a pass. */
export interface Run {
  /** `InstCombinePass`, or for the old pass manager its flag: `loop-reduce`. */
  readonly name: string;
  /** As the banner has it. */
  readonly title: string;
  /** Its index in `Dump.runs`. */
  readonly time: number;
  /** Of its banner. */
  readonly line: number;
  /** A function, `(f, g)` for a component of the call graph, or `WHOLE_MODULE`. */
  readonly subject: string;
  /** The source file's name. A build's log may have several modules. */
  readonly module: string;
}

export interface Step {
  readonly run: Run;
  /** Absent if the pass changed nothing. */
  readonly print: Print | undefined;
}

export interface DumpedFunction {
  readonly name: string;
  /** The first has a print. */
  readonly steps: Step[];
}

/** A text, with the run that it follows. */
export interface Dated {
  readonly time: number;
  readonly text: string;
  readonly line: number;
}

export interface Dump {
  readonly runs: Run[];
  readonly functions: Map<string, DumpedFunction>;
  /** Each state of each type, variable, declaration and `target` line, by its name as it is spelled. */
  readonly entities: Map<string, Dated[]>;
  /** The attribute groups and metadata of the module that opens the dump, if one does. */
  annotations: readonly string[];
  /** The lines of `-Rpass` and its kind that came between the prints. */
  readonly remarks: string[];
  /** Where it is cut or mixed with other output. */
  readonly warnings: Dated[];
}

/** How a condensed dump passes a warning on. */
export const OWN_WARNING = 'lanewise: warning: ';

export const WHOLE_MODULE = '[module]';
/** The name of the stage before any pass. */
export const START = 'start';

/** Such a pass may rely on all the callers of a function, and may change them too. */
export function isInterprocedural({ subject, name }: Run): boolean {
  return subject === WHOLE_MODULE || /^(ArgumentPromotion|argpromotion|Attributor|OpenMPOpt)/.test(name);
}

export const isLocalDefinition = (text: string): boolean => /^(define|@.*? =) (internal|private) /m.test(text);

/** Sets the stages of LLVM apart from ours, some of which have the same names. */
export const KEY_PREFIX = 'llvm:';

/** One for each step: `llvm:GVNPass`, `llvm:GVNPass#2`. */
export function stageKeys({ steps }: DumpedFunction): string[] {
  const counts = new Map<string, number>();
  return steps.map(({ run: { name } }) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return KEY_PREFIX + (count === 1 ? name : `${name}#${count}`);
  });
}

/** The whole IR that the dump last showed at that time, or else the first that it shows. */
export function irAt({ steps }: DumpedFunction, time: number): Print | undefined {
  const isIr = ({ print }: Step) => print?.form === 'ir';
  return (steps.findLast((step) => step.run.time <= time && isIr(step)) ?? steps.find(isIr))?.print;
}

/** A print of IR is whole only with its `define`, which `-print-changed=diff-quiet` never shows. */
export const hasHeader = ({ text }: Print): boolean => /^define /m.test(text);
