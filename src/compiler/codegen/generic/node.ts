/** Generic machine code: SSA, with only the types and operations that the target has rules for. */

import type { Attributes } from '../../ir/attributes';
import type { AtomicOrdering, Predicate } from '../../ir/opcodes';
import type { Origin } from '../../ir/origin';
import { uniformLane } from '../lanes';
import type { Handler, MachineBlock, MachineSymbol, Slot } from '../machine';
import type { MachineType } from '../machine-types';
import { NO_REG, type Reg } from '../registers';
import type { Row } from '../row';
import { isKeyedByInput, type Operation } from './operations';

/** The registers that a call or return passes. Its node's inputs start with the values for `arguments`. */
export interface Transfer {
  readonly arguments: readonly Reg[];
  /** `register` nodes that receive a call's results. */
  readonly results: readonly Node[];
  /** A direct call has its node's `symbol` instead. This is also the node's last input. */
  readonly callee?: Node;
  readonly isVariadic?: boolean;
  /** Whether the first argument says where the result goes. */
  readonly hasResultPointer?: boolean;
  /** The function attributes of the site and of the callee. */
  readonly attributes?: Attributes;
  readonly handler?: Handler;
}

/** Among an access's `flags`, past those of the IR: its data need not stay in the cache. */
export const NONTEMPORAL = 1 << 30;

/** What an operation has besides its inputs. `Operation` says which apply. */
export interface NodeFields {
  readonly immediate?: number;
  readonly bits?: bigint;
  readonly predicate?: Predicate;
  readonly mask?: readonly number[];
  readonly bytes?: number;
  readonly signed?: boolean;
  readonly align?: number;
  readonly ordering?: AtomicOrdering;
  /** The IR's `Flag` bits, for fast-math patterns and `volatile`. */
  readonly flags?: number;
  readonly symbol?: MachineSymbol;
  readonly slot?: Slot;
  readonly targets?: readonly MachineBlock[];
  readonly call?: Transfer;
  /** For `register`: where the value arrives. */
  readonly reg?: Reg;
  /** For `asm`. */
  readonly row?: Row;
}

const none: readonly never[] = [];

export class Node implements NodeFields {
  readonly immediate: number = 0;
  readonly bits: bigint = 0n;
  readonly predicate: Predicate = 'false';
  readonly mask: readonly number[] = none;
  readonly bytes: number = 0;
  readonly signed: boolean = false;
  readonly align: number = 1;
  readonly ordering: AtomicOrdering | undefined = undefined;
  readonly flags: number = 0;
  readonly symbol: MachineSymbol | undefined = undefined;
  readonly slot: Slot | undefined = undefined;
  readonly targets: readonly MachineBlock[] = none;
  readonly call: Transfer | undefined = undefined;
  readonly reg: Reg = NO_REG;
  readonly row: Row | undefined = undefined;
  /** A scalar constant's signed value, or that of every lane of a uniform vector constant. */
  readonly constant: bigint | undefined = undefined;

  /** Set when it is placed. */
  id = -1;
  block: MachineBlock | undefined = undefined;
  /** Whether it must run even if nothing uses its value. */
  hasEffect = false;
  /** How many effects come before it in its block. A load may fold only into a node with the same count. */
  epoch = 0;
  /** How many inputs of live nodes it is. */
  useCount = 0;

  constructor(
    readonly op: Operation,
    readonly type: MachineType,
    public inputs: readonly Node[],
    public origin: Origin,
    readonly fields?: NodeFields & { readonly op?: never },
  ) {
    // Few are given, in many shapes, so asking for each by name would be slow.
    for (const name in fields) {
      const value = fields[name as keyof NodeFields];
      if (value !== undefined) (this as Record<string, unknown>)[name] = value;
    }
    if (op === 'constant') this.constant = signedLane(type, this.bits);
  }

  /** The type that its rules are listed under. */
  get keyType(): MachineType {
    return isKeyedByInput(this.op) ? this.inputs[0].type : this.type;
  }
}

function signedLane(type: MachineType, bits: bigint): bigint | undefined {
  const { laneBits, lanes } = type;
  const lane = lanes === 1 ? bits : uniformLane(bits, laneBits, lanes);
  return lane === undefined ? undefined : BigInt.asIntN(laneBits, lane);
}
