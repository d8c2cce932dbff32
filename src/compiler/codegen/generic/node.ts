/** Generic machine code: SSA, with only the types and operations that the target has rules for. */
import type { AtomicOrdering, Predicate } from '../../ir/opcodes';
import type { Origin } from '../../ir/origin';
import { uniformLane } from '../lanes';
import type { MachineBlock, MachineSymbol, Slot } from '../machine';
import { type MachineType, shapeOf } from '../machine-types';
import { NO_REG, type Reg } from '../registers';
import { isKeyedByInput, type Operation } from './operations';

/** The registers that a call or return passes. Its node's inputs start with the values for `arguments`. */
export interface Transfer {
  readonly arguments: readonly Reg[];
  /** `register` nodes that receive a call's results. */
  readonly results: readonly Node[];
  /** A direct call has its node's `symbol` instead. This is also the node's last input. */
  readonly callee?: Node;
  readonly isVariadic?: boolean;
}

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
}

const none: readonly never[] = [];

export class Node implements NodeFields {
  readonly immediate: number;
  readonly bits: bigint;
  readonly predicate: Predicate;
  readonly mask: readonly number[];
  readonly bytes: number;
  readonly signed: boolean;
  readonly align: number;
  readonly ordering: AtomicOrdering | undefined;
  readonly flags: number;
  readonly symbol: MachineSymbol | undefined;
  readonly slot: Slot | undefined;
  readonly targets: readonly MachineBlock[];
  readonly call: Transfer | undefined;
  readonly reg: Reg;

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
    fields?: NodeFields,
  ) {
    this.immediate = fields?.immediate ?? 0;
    this.bits = fields?.bits ?? 0n;
    this.predicate = fields?.predicate ?? 'false';
    this.mask = fields?.mask ?? none;
    this.bytes = fields?.bytes ?? 0;
    this.signed = fields?.signed ?? false;
    this.align = fields?.align ?? 1;
    this.ordering = fields?.ordering;
    this.flags = fields?.flags ?? 0;
    this.symbol = fields?.symbol;
    this.slot = fields?.slot;
    this.targets = fields?.targets ?? none;
    this.call = fields?.call;
    this.reg = fields?.reg ?? NO_REG;
  }

  /** The type that its rules are listed under. */
  get keyType(): MachineType {
    return isKeyedByInput(this.op) ? this.inputs[0].type : this.type;
  }

  /** A scalar constant's signed value, or that of every lane of a uniform vector constant. */
  get constant(): bigint | undefined {
    if (this.op !== 'constant') return undefined;
    const { laneBits, lanes } = shapeOf[this.type];
    const lane = lanes === 1 ? this.bits : uniformLane(this.bits, laneBits, lanes);
    return lane === undefined ? undefined : BigInt.asIntN(laneBits, lane);
  }
}
