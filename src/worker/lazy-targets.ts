/** Fetches an architecture's code when a question first needs it, so that the targets nobody chose cost nothing. */
import type { Target } from '../compiler/codegen/target';
import { type Architecture, type ListedTarget, targetList } from '../compiler/targets/list';
import { addTargets, TargetNotLoaded } from '../compiler/targets/loaded';

const importers: Record<Architecture, () => Promise<{ targets: readonly Target[] }>> = {
  ppc64le: () => import('../compiler/targets/ppc64le'),
  aarch64: () => import('../compiler/targets/aarch64'),
  riscv64: () => import('../compiler/targets/riscv64'),
  wasm32: () => import('../compiler/targets/wasm32'),
  armv7: () => import('../compiler/targets/armv7'),
  i686: () => import('../compiler/targets/i686'),
  x86_64: () => import('../compiler/targets/x86_64'),
};

/** The compiler never waits. A question that meets a target without code is asked again, once the code is here. */
async function answer(question: () => unknown): Promise<unknown> {
  try {
    return await question();
  } catch (error) {
    if (!(error instanceof TargetNotLoaded)) throw error;
    const { architecture } = targetList.find(({ name }) => name === error.target) as ListedTarget;
    addTargets((await importers[architecture]()).targets);
    return answer(question);
  }
}

/** For comlink to expose: the service's methods, each of which may now wait for a target. */
export function withLazyTargets(service: object): object {
  return new Proxy(service, {
    get:
      (_, method) =>
      (...args: unknown[]) =>
        answer(() => Reflect.get(service, method).apply(service, args)),
  });
}
