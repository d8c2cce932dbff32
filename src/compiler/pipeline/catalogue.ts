import { sharedMachinePasses } from '../codegen/generate';
import type { PassInfo } from '../passes/pass';
import { targetList } from '../targets/list';
import { irPasses, orderingReasons } from './pass-table';
import type { Catalogue, CataloguePass } from './results';

function describe({ name, description, after, options, remarkCodes, counters }: PassInfo): PassInfo {
  return { name, description, after, options, remarkCodes, counters };
}

function machinePasses(): CataloguePass[] {
  const byName = new Map(targetList.flatMap((target) => target.machinePasses).map((pass) => [pass.name, pass]));
  return [...byName].map(([name, pass]) => ({
    ...describe(pass),
    form: 'machine',
    targets: targetList
      .filter((target) => target.machinePasses.some((own) => own.name === name))
      .map((target) => target.name),
  }));
}

/** Everything that can be chosen. */
export const catalogue: Catalogue = {
  passes: irPasses
    .map((pass): CataloguePass => ({ ...describe(pass), form: 'ir' }))
    .concat(
      machinePasses(),
      sharedMachinePasses.map((pass) => ({ ...describe(pass), form: 'machine' })),
    ),
  orderingReasons,
  targets: targetList.map(({ name, title, description, triple, llcFlags, dialects }) => ({
    name,
    title,
    description,
    triple,
    llcFlags,
    hasIntelSyntax: dialects?.intel !== undefined,
  })),
};
