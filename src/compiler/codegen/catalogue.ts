/** Makes a target's rows, and lists them. A member of a family is built when it is first asked for. */
import type { Row } from './row';

type Domains = readonly (readonly unknown[])[];
/** One key from each domain. */
type KeysIn<D extends Domains> = Extract<{ -readonly [Axis in keyof D]: D[Axis][number] }, unknown[]>;

/** Rows that differ only in their keys, such as `add` for each size of lane. */
export interface Family<Keys extends unknown[], Member extends Row = Row> {
  (...keys: Keys): Member;
  /** Undefined for keys that make no member, or that lie outside the domains. */
  find(...keys: unknown[]): Member | undefined;
  /** The keys that `row` was built from, if it is a member. */
  keysOf(row: Row): Keys | undefined;
}

/** `build` is `instruction`, or a target's wrapper of it that adds its own fields. */
export function catalogue<Definition, Member extends Row>(build: (definition: Definition) => Member) {
  const listers: (() => Member[])[] = [];

  /** `define` gives undefined for a combination that the machine lacks. */
  function family<const D extends Domains>(
    domains: D,
    define: (...keys: KeysIn<D>) => Definition | undefined,
  ): Family<KeysIn<D>, Member> {
    type Keys = KeysIn<D>;
    const built: (Member | undefined)[] = [];
    const members = new Map<Row, Keys>();

    function find(keys: Keys): Member | undefined {
      let position = 0;
      for (let axis = 0; axis < domains.length; axis++) {
        const index = domains[axis].indexOf(keys[axis]);
        if (index < 0) return undefined;
        position = position * domains[axis].length + index;
      }
      if (built[position]) return built[position];
      const definition = define(...keys);
      if (!definition) return undefined;
      const row = build(definition);
      built[position] = row;
      members.set(row, keys);
      return row;
    }

    listers.push(() => {
      let combinations: unknown[][] = [[]];
      for (const domain of domains) combinations = combinations.flatMap((keys) => domain.map((key) => [...keys, key]));
      return combinations.flatMap((keys) => find(keys as Keys) ?? []);
    });

    const member = (...keys: Keys): Member => {
      const row = find(keys);
      if (!row) throw new Error(`This family of instructions has none for ${keys.join(', ')}`);
      return row;
    };
    return Object.assign(member, {
      find: (...keys: unknown[]) => find(keys as Keys),
      keysOf: (row: Row) => members.get(row),
    });
  }

  /** A row without relatives. */
  function single(definition: Definition): Member {
    const row = build(definition);
    listers.push(() => [row]);
    return row;
  }

  return { family, single, list: (): Member[] => listers.flatMap((lister) => lister()) };
}
