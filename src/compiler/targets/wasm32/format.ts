/** LLVM's assembly for WebAssembly, in which each function and variable has a section of its own. */

import { CompileError } from '../../codegen/compile-error';
import { directive, statement } from '../../codegen/emit/format';
import { bindingDirectives, sections } from '../../codegen/emit/linkage';
import { Pools } from '../../codegen/emit/pools';
import { flattened, globalSymbol, linkerName, quoteSymbol, symbolOperand } from '../../codegen/emit/symbols';
import { prototypeOf, signatureOf } from '../../codegen/legalise/signature';
import { type GlobalSymbol, MachineBlock, type MachineFunction, type MachineSymbol } from '../../codegen/machine';
import type { ObjectFormat, Target } from '../../codegen/target';
import type { ListingLine } from '../../ir/diagnostic';
import type { IrFunction } from '../../ir/function';
import type { Module } from '../../ir/module';
import { type FunctionType, functionTypeOf } from './abi';
import { spellSignature } from './registers';
import { numberLocals } from './stack/locals';
import type { Scope } from './stack/structure';
import { type Local, type Step, stackCode } from './stack/trees';
import { fallThrough, scopesOf, throughDispatch, writeBlocks } from './stack/write';

const typeOf = (fn: IrFunction, target: Target): FunctionType =>
  functionTypeOf(signatureOf(target, fn.module.layout, prototypeOf(fn)), fn.signature.variadic);
const spell = ({ parameters, result }: FunctionType): string => spellSignature(parameters, result);
const declaration = (name: string, type: FunctionType): ListingLine => directive('.functype', `${name} ${spell(type)}`);

const section: ObjectFormat['section'] = ({ name }, owner) => {
  if (owner?.kind === 'variable' && owner.linkage.section)
    return directive('.section', `${quoteSymbol(owner.linkage.section)},"",@`);
  const stem = name.replace(/^\.t(?=data|bss)/, '.').replace('.data.rel.ro', '.rodata');
  return directive('.section', `${quoteSymbol(owner ? `${stem}.${linkerName(owner.name, undefined)}` : stem)},"",@`);
};

const bulkMemory: Readonly<Record<string, Step>> = {
  memcpy: { name: 'memory.copy', operands: '0, 0' },
  memmove: { name: 'memory.copy', operands: '0, 0' },
  memset: { name: 'memory.fill', operands: '0' },
};

function emitFunction(fn: MachineFunction, source: IrFunction, target: Target): ListingLine[] {
  const { module } = source;
  const own = typeOf(source, target);
  const parameters = own.parameters.map((type): Local => ({ type, reads: 0, writes: 1 }));
  const pools = new Pools();
  const symbol = (named: MachineSymbol): string =>
    named.kind === 'constant'
      ? pools.labelOf(named)
      : symbolOperand((named as GlobalSymbol).name, module, target.syntax);
  const helpers = new Map<string, ListingLine>();
  const callOf = (callee: GlobalSymbol, type: FunctionType, isResultUsed: boolean): Step[] => {
    const declared = module.globals.get(callee.name);
    const operands = symbol(callee);
    const isLibrary = !declared || (declared.kind === 'function' && declared.isDeclaration);
    if (
      isLibrary &&
      !isResultUsed &&
      Object.hasOwn(bulkMemory, callee.name) &&
      String(type.parameters) === 'i32,i32,i32'
    )
      return [bulkMemory[callee.name]];
    if (declared?.kind !== 'function') helpers.set(operands, declaration(operands, type));
    // A call with the wrong type would not even load. This one traps if it runs.
    else if (spell(typeOf(declared, target)) !== spell(type))
      return [
        { name: 'i32.const', operands },
        { name: 'call_indirect', operands: spell(type) },
      ];
    return [{ name: 'call', operands }];
  };
  const names = { symbol, label: String, slot: String };
  const stacked = stackCode(fn, { names, parameters, callOf });

  const places = new Map(fn.blocks.map((block, place) => [block, place]));
  const before = fn.blocks.map(({ predecessors }) => predecessors.map((block) => places.get(block) as number));
  const locals = numberLocals(stacked, before, parameters);
  let { blocks } = fn;
  let code = stacked.map((steps, place) => fallThrough(steps, blocks[place + 1]));
  const next: Local = { type: 'i32', reads: 0, writes: 0 };
  const types = [...locals.types];
  if (!scopesOf(blocks, code)) {
    const top = new MachineBlock(-1, 'dispatch');
    [blocks, code] = [[top, ...blocks], throughDispatch(blocks, code, top, next)];
    types.push(next.type);
  }
  const scopes = scopesOf(blocks, code) as Scope[];
  const endsInScope = scopes.some(({ end }) => end === blocks.length);
  if (!endsInScope && code.at(-1)?.at(-1)?.name === 'return') code.at(-1)?.pop();
  const body = writeBlocks(
    blocks,
    code,
    scopes,
    (local) => (local === next ? locals.types.length : locals.numberOf(local)),
    target,
  );

  const name = globalSymbol(source);
  return [
    ...helpers.values(),
    section(sections.text, source),
    ...bindingDirectives(source, true),
    directive('.type', `${name},@function`),
    { text: `${name}:`, origin: [0] },
    { ...declaration(name, own), isDirective: false },
    ...(types.length > parameters.length
      ? [{ text: statement('.local', types.slice(parameters.length).join(', ')) }]
      : []),
    ...body,
    ...(endsInScope ? [{ text: statement('unreachable') }] : []),
    { text: statement('end_function') },
    ...pools.constantLines(target.syntax.comment, 'wasm'),
  ];
}

/** The assembler must know that a symbol is a function, and its type, before anything names it. */
function declarations(module: Module, target: Target): ListingLine[] {
  return [...module.globals.values()].flatMap((global) => {
    const fn = global.kind === 'alias' ? global.aliasee : global;
    if (fn.kind !== 'function' || fn.name.startsWith('llvm.')) return [];
    try {
      return declaration(globalSymbol(global), typeOf(fn, target));
    } catch (error) {
      // Whatever uses it has been refused, with a line.
      if (error instanceof CompileError) return [];
      throw error;
    }
  });
}

const STRING_COMMENT_OR_NAME = /^ *\.asci[iz] .*|#.*|"((?:[^"\\\n]|\\.)*)"/gm;

/** LLVM's assembler for WebAssembly takes no name in quotes, so one that needs them is spelled without. */
const finish = (text: string): string =>
  text.replace(STRING_COMMENT_OR_NAME, (whole, name?: string) =>
    name ? flattened(name).replace(/^\.?[\d$]/, '_$&') : whole,
  );

export const objectFormat: ObjectFormat = { emitFunction, declarations, section, finish };
