import type { Compilation } from '../../worker/protocol';

/** LLVM's nearest passes. One that is absent has no counterpart in `opt`. */
const nearestPasses: Readonly<Record<string, string>> = {
  inline: 'cgscc(inline)',
  mem2reg: 'function(sroa)',
  'early-cse': 'function(early-cse)',
  'early-unroll': 'function(loop(loop-unroll-full))',
  'shuffle-remat': 'function(instcombine<no-verify-fixpoint>)',
  'mask-simplify': 'function(instcombine<no-verify-fixpoint>)',
  simplify: 'function(instcombine<no-verify-fixpoint>)',
  'simplify-cfg': 'function(simplifycfg)',
  'tail-recursion': 'function(tailcallelim)',
  'jump-thread': 'function(jump-threading)',
  propagate: 'function(sccp,correlated-propagation)',
  resimplify: 'function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg)',
  'shuffle-compose': 'function(vector-combine)',
  dse: 'function(dse)',
  'bounds-checks': 'function(constraint-elimination,loop(indvars))',
  'loop-idiom': 'function(loop(loop-idiom))',
  reassociate: 'function(reassociate)',
  'load-pre': 'function(gvn)',
  'loop-rotate': 'function(loop(loop-rotate))',
  'loop-induction': 'function(loop(indvars,loop-deletion))',
  'loop-unswitch': 'function(loop-mssa(simple-loop-unswitch<nontrivial>))',
  'loop-distribute': 'function(loop-distribute)',
  vectorize: 'function(loop-vectorize)',
  slp: 'function(slp-vectorizer)',
  'loop-unroll': 'function(loop-unroll)',
  licm: 'function(loop-mssa(licm))',
  cse: 'function(early-cse)',
  dce: 'function(adce)',
  'clean-up': 'function(instcombine<no-verify-fixpoint>,simplifycfg)',
};

/** The `opt` and `llc` commands that come nearest to a compilation of `file`. */
export function llvmCommands({ catalogue, settings }: Compilation, file: string): { opt: string; llc: string } {
  const target = catalogue.targets.find(({ name }) => name === settings.target);
  const flags = [`-mtriple=${target?.triple}`, ...(target?.llcFlags ?? [])].join(' ');
  const running = (settings.passes ?? catalogue.passes.map(({ name }) => name)).filter(
    (name) => !settings.disable?.includes(name),
  );
  const passes = running
    .flatMap((name) => nearestPasses[name] ?? [])
    .filter((pass, index, all) => pass !== all[index - 1]);
  const keepsSwaps = settings.target === 'ppc64le-pwr8' && !running.includes('swap-removal');
  const optimised = file.replace(/\.ll$/, '.opt.ll');
  return {
    opt: `opt ${flags} -passes='${passes.join(',') || 'verify'}' -S ${file} -o ${optimised}`,
    llc: `llc ${flags} -O2 ${keepsSwaps ? '-disable-ppc-vsx-swap-removal ' : ''}${optimised} -o -`,
  };
}
