/** How code may reach a global. All code is position-independent, and suits a shared library unless the module says PIE. */
import { type GlobalValue, isDsoLocal, isInterposable, isLocal, type Module, threadModeOf } from '../ir/module';
import type { GlobalSymbol, ThreadModel } from './machine';

const isForExecutable = (module: Module): boolean => Boolean(module.moduleFlag('PIE Level'));

function isNear(global: GlobalValue, module: Module): boolean {
  const { kind, visibility } = global.linkage;
  if (kind === 'extern_weak' || global.kind === 'ifunc' || !isDsoLocal(global)) return false;
  if (isLocal(global) || visibility) return true;
  // A linker refuses a direct reference to a name that a library exports.
  if (module.moduleFlag('PIC Level') && !isForExecutable(module)) return false;
  // Only a stub of such a function need be near. The address that all libraries agree on is in the GOT.
  return !(global.kind === 'function' && (global.isDeclaration || kind === 'available_externally'));
}

/** From the one that works everywhere to the quickest. */
const threadModels: readonly ThreadModel[] = ['generaldynamic', 'localdynamic', 'initialexec', 'localexec'];

/** As in LLVM: the quicker of the model that the IR asks for and the best that is known to work. */
function threadModelOf(global: GlobalValue, module: Module): ThreadModel | undefined {
  const mode = threadModeOf(global);
  if (mode === undefined) return undefined;
  const known = (isForExecutable(module) ? 2 : 0) + (isNear(global, module) ? 1 : 0);
  return threadModels[
    Math.max(
      known,
      threadModels.findIndex((model) => mode.includes(model)),
    )
  ];
}

export function globalSymbolOf(global: GlobalValue, module: Module): GlobalSymbol {
  const natural = global.kind === 'variable' && !isInterposable(global) ? module.layout.alignOf(global.valueType) : 1;
  return {
    kind: 'global',
    name: global.name,
    isFunction: global.kind === 'function',
    isNear: isNear(global, module),
    align: global.linkage.align ?? natural,
    threadModel: threadModelOf(global, module),
  };
}
