import type { PassInfo } from '../passes/pass';
import { targets } from '../targets';
import { irPasses, orderingReasons } from './pass-table';
import type { Catalogue, CataloguePass } from './results';

function describe({ name, description, after, options, remarkCodes, counters }: PassInfo): PassInfo {
  return { name, description, after, options, remarkCodes, counters };
}

function machinePasses(): CataloguePass[] {
  const byName = new Map(targets.flatMap((target) => target.machinePasses).map((pass) => [pass.name, pass]));
  return [...byName].map(([name, pass]) => ({
    ...describe(pass),
    form: 'machine',
    targets: targets
      .filter((target) => target.machinePasses.some((own) => own.name === name))
      .map((target) => target.name),
  }));
}

/** Everything that can be chosen. */
export const catalogue: Catalogue = {
  passes: irPasses.map((pass): CataloguePass => ({ ...describe(pass), form: 'ir' })).concat(machinePasses()),
  orderingReasons,
  targets: targets.map(({ name, title, description, triple, llcFlags }) => ({
    name,
    title,
    description,
    triple,
    llcFlags,
  })),
};
