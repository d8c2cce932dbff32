/** Stand-ins that let the IR passes run for a target whose backend is not registered yet. */
import { CompileError } from '../codegen/compile-error';
import type { Target } from '../codegen/target';
import { functionOrigin } from '../ir/origin';
import { targets as registered } from '../targets';

const names = ['ppc64le-pwr8', 'ppc64le-pwr9', 'aarch64-neon', 'aarch64-sve', 'x86_64-sse4', 'x86_64-avx2'];

export const targets: readonly Target[] = names.map(
  (name) =>
    registered.find((target) => target.name === name) ??
    ({
      name,
      title: name,
      description: name,
      triple: '',
      triples: new RegExp(name.split('-')[0].replace('ppc', 'powerpc')),
      llcFlags: [],
      vectorBits: name.endsWith('avx2') ? 256 : 128,
      scalable: name.endsWith('sve'),
      classOf: () => ({ members: new Array(16) }),
      rules: () => [],
      machinePasses: [],
      syntax: { comment: '#', header: [] },
      get abi() {
        throw new CompileError(functionOrigin, `${name} has no backend yet`);
      },
    } as unknown as Target),
);
