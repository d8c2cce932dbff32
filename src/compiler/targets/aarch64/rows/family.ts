/** Rows come in families, such as `add` for each size of lane. A member is built when it is first asked for. */
import { instruction, type Row, type RowDefinition } from '../../../codegen/row';

type Key = string | number | boolean;
type Domains = readonly (readonly Key[])[];
/** One key from each domain. */
type KeysIn<D extends Domains> = Extract<{ -readonly [Axis in keyof D]: D[Axis][number] }, Key[]>;

export interface Family<Keys extends Key[]> {
  (...keys: Keys): Row;
  /** The keys that `row` was built from, if it is a member. */
  keysOf(row: Row): Keys | undefined;
}

export function keysOf<Table extends object>(table: Table): (keyof Table & string)[] {
  return Object.keys(table) as (keyof Table & string)[];
}

export const booleans = [false, true] as const;

function catalogue() {
  const listers: (() => Row[])[] = [];

  /** `define` gives undefined for a combination that the machine lacks. */
  function family<const D extends Domains>(
    domains: D,
    define: (...keys: KeysIn<D>) => RowDefinition | undefined,
  ): Family<KeysIn<D>> {
    type Keys = KeysIn<D>;
    const built: (Row | undefined)[] = [];
    const members = new Map<Row, Keys>();

    function find(keys: Keys): Row | undefined {
      let position = 0;
      for (let axis = 0; axis < domains.length; axis++) {
        const index = domains[axis].indexOf(keys[axis]);
        if (index < 0) return undefined;
        position = position * domains[axis].length + index;
      }
      if (built[position]) return built[position];
      const definition = define(...keys);
      if (!definition) return undefined;
      const row = instruction(definition);
      built[position] = row;
      members.set(row, keys);
      return row;
    }

    listers.push(() => {
      let combinations: Key[][] = [[]];
      for (const domain of domains) combinations = combinations.flatMap((keys) => domain.map((key) => [...keys, key]));
      return combinations.flatMap((keys) => find(keys as Keys) ?? []);
    });

    const member = (...keys: Keys): Row => {
      const row = find(keys);
      if (!row) throw new Error(`AArch64 has no instruction for ${keys.join(', ')}`);
      return row;
    };
    return Object.assign(member, { keysOf: (row: Row) => members.get(row) });
  }

  function single(definition: RowDefinition): Row {
    const row = instruction(definition);
    listers.push(() => [row]);
    return row;
  }

  return { family, single, list: (): Row[] => listers.flatMap((lister) => lister()) };
}

/** Armv8.0-A, which both targets have. */
export const { family, single, list: listBaseRows } = catalogue();
/** What Armv8.2-A with SVE adds. */
export const { family: sveFamily, single: sveSingle, list: listSveRows } = catalogue();
