/** A function before and after one of LLVM's passes, as IR that can be run or proved. */
import { findAttribute } from '../compiler/ir/attributes';
import type { IrFunction } from '../compiler/ir/function';
import { isLocal } from '../compiler/ir/module';
import { isIntrinsicName } from '../compiler/ir/reader/upgrade';
import { momentAt } from './choose-stage';
import { type Dump, type DumpedFunction, irAt, isInterprocedural, type Print } from './model';
import { assemble, readAssembled } from './module-at';
import { unprintedVariables } from './reconcile';

/** The function at that time, in a module with all that it needs. Gives why not, if it cannot be read. */
export function functionAt(dump: Dump, fn: DumpedFunction, time: number): IrFunction | string {
  const { module, diagnostics } = readAssembled(dump, assemble(dump, momentAt(time), [fn], false));
  const read = module.definitions().find(({ name }) => name === fn.name);
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (read && !error) return read;
  return error ? `its IR cannot be read: ${error.message.replace(/\.$/, '')}` : 'the dump lacks its `define` line';
}

export interface Change {
  readonly before: IrFunction;
  readonly after: IrFunction;
  /** Passes since the last whole print whose results the dump shows only in part. They share any blame. */
  readonly hidden: readonly string[];
  /** Set if a difference would prove nothing, because LLVM knew something that the two functions do not show. */
  readonly doubt: string | undefined;
  /** What both functions were made to promise, in place of metadata that the dump lacks. It reads on after "if". */
  readonly assuming?: string | undefined;
}

export function withSharedBlame(difference: string, { hidden }: Change): string {
  if (hidden.length === 0) return difference;
  return `${difference} (the fault may lie with ${hidden.join(' or ')}, whose result LLVM did not print in full)`;
}

/** For a step that has a whole print of IR, and is not the first such. Gives why not, if the two cannot be compared. */
export function changeAt(dump: Dump, fn: DumpedFunction, index: number): Change | string {
  const { run } = fn.steps[index];
  const last = fn.steps.slice(0, index).findLastIndex(({ print }) => print?.form === 'ir');
  if (last < 0) return 'the dump does not have the function before it';
  const [before, after] = [run.time - 1, run.time].map((time) => functionAt(dump, fn, time));
  if (typeof before === 'string') return before;
  if (typeof after === 'string') return after;
  const earlier = irAt(fn, run.time - 1) as Print;
  // Which pointers may overlap is in metadata that the dump does not define, so none do.
  const isApart = /!(tbaa|alias\.scope|noalias|llvm\.access\.group) /.test(earlier.text);
  if (isApart) for (const each of [before, after]) keepPointersApart(each);
  const hidden = fn.steps.slice(last + 1, index).flatMap((step) => (step.print ? step.run.name : []));
  const doubt =
    (isInterprocedural(run) ? doubtOfCallers(before) : undefined) ??
    doubtOfPromises(earlier) ??
    doubtOfVariables(dump, after) ??
    doubtOfVariables(dump, before) ??
    doubtOfCalls(before, after);
  return {
    before,
    after,
    hidden: [...new Set(hidden)],
    doubt,
    assuming: isApart ? 'no two arguments overlap' : undefined,
  };
}

function keepPointersApart({ args }: IrFunction): void {
  for (const argument of args) {
    if (argument.type.kind !== 'pointer' || findAttribute(argument.attributes, 'noalias')) continue;
    argument.attributes = argument.attributes.concat({ name: 'noalias', text: 'noalias' });
  }
}

function doubtOfCallers(fn: IrFunction): string | undefined {
  const hasOwnState = [...fn.module.globals.values()].some(
    (global) => global.kind === 'variable' && !global.isConstant && isLocal(global),
  );
  return isLocal(fn) || hasOwnState ? 'the pass may rely on what the rest of the module does' : undefined;
}

function doubtOfVariables(dump: Dump, { module }: IrFunction): string | undefined {
  const [unknown] = unprintedVariables(dump, module);
  return unknown && `the pass may rely on what @${unknown.name} holds, which the dump does not say`;
}

function doubtOfPromises({ text, isAnnotated }: Print): string | undefined {
  const kind = /!(range|nonnull|align|invariant\.load|invariant\.group) /.exec(text)?.[1];
  return kind && !isAnnotated ? `the pass may rely on !${kind}, which the dump does not define` : undefined;
}

/** LLVM knows what the C library does, and may have had bodies and attributes that the dump leaves out. */
function doubtOfCalls(before: IrFunction, after: IrFunction): string | undefined {
  const [was, is] = [before, after].map((fn) =>
    fn.module
      .definitions()
      .flatMap((each) =>
        each
          .instructions()
          .flatMap(({ operands }) =>
            operands.flatMap((value) =>
              value.kind === 'function' && value.isDeclaration && !isIntrinsicName(value.name) ? value.name : [],
            ),
          ),
      ),
  );
  const callee = was
    .concat(is)
    .find((name) => String(was.filter((each) => each === name)) !== String(is.filter((each) => each === name)));
  return callee && `the pass changed the calls of @${callee}, whose body the dump does not have`;
}
