/** Relates the loops that passes have made from one written loop. They share the lines of its back edge. */
import { appended } from '../../ir/lists';
import { elementsOf, type LoopShape } from './elements';

type Shaped = { readonly shape: LoopShape };

const widthOf = (shape: LoopShape): number => elementsOf(shape, false);

export class Kin<Member extends Shaped> {
  private readonly byLines = new Map<string, Member[]>();

  constructor(members: readonly Member[]) {
    for (const member of members) {
      const key = String(member.shape.lines);
      this.byLines.set(key, appended(this.byLines.get(key), member));
    }
  }

  /** Distribution leaves loops that each do other work, so a narrow one may stand beside a vector loop in its own right. */
  isRemainder(shape: LoopShape): boolean {
    return (
      shape.isMaskedTail ||
      this.of(shape).some(
        ({ shape: other }) => widthOf(other) > widthOf(shape) && other.wasVectorised === shape.wasVectorised,
      )
    );
  }

  /** Of those that make the accesses most like its own, the widest. */
  twinOf(shape: LoopShape): Member | undefined {
    const likeness = ({ accesses }: LoopShape) => [...accesses].filter((access) => shape.accesses.has(access)).length;
    return this.of(shape).toSorted(
      ({ shape: a }, { shape: b }) => likeness(b) - likeness(a) || widthOf(b) - widthOf(a),
    )[0];
  }

  private of({ lines }: LoopShape): readonly Member[] {
    return this.byLines.get(String(lines)) ?? [];
  }
}
