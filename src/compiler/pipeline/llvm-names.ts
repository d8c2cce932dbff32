/** Our nearest pass to each of LLVM's, for those who ask for one by LLVM's name. */
const llvmNames: Readonly<Record<string, string>> = {
  inline: 'inliner always-inline module-inline',
  'type-aliasing': 'tbaa',
  mem2reg: 'sroa promote',
  simplify: 'instcombine instsimplify aggressive-instcombine bdce',
  'simplify-cfg': 'simplifycfg',
  'tail-recursion': 'tailcallelim',
  'jump-thread': 'jump-threading dfa-jump-threading',
  propagate: 'sccp ipsccp correlated-propagation correlated-value-propagation',
  'shuffle-compose': 'vector-combine',
  dse: 'memcpyopt',
  'bounds-checks': 'irce constraint-elimination loop-predication',
  'loop-induction': 'indvars indvarsimplify',
  'loop-idiom': 'loop-idiom-recognize',
  'early-unroll': 'loop-unroll-full loop-full-unroll',
  'forward-optree': 'polly-optree',
  dce: 'adce loop-deletion',
  'loop-unswitch': 'simple-loop-unswitch',
  vectorize: 'loop-vectorize',
  slp: 'slp-vectorizer load-store-vectorizer',
  cse: 'gvn newgvn',
  'swap-removal': 'ppc-vsx-swaps',
};

/** LLVM's flag `instcombine` and its class `InstCombinePass` are the same here. */
export const looseName = (name: string): string => name.replace(/Pass$|<.*|\W/g, '').toLowerCase();

export function equivalentOf(llvmName: string, ours: readonly string[]): string | undefined {
  const wanted = looseName(llvmName);
  return ours.find((pass) =>
    `${pass} ${llvmNames[pass] ?? pass}`.split(' ').some((name) => looseName(name) === wanted),
  );
}
