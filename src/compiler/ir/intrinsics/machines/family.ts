/** A machine's intrinsics, as operations crossed with the types that they come in. */
import { expandNames, type Intrinsic, type IntrinsicFields, records } from '../record';

/** Each key holds names, with `%` for the operation. Its value is what `T` stands for in them, such as `v4f32`. */
export type Shapes = Readonly<Record<string, string>>;

/**
 * One record for each operation in each shape. `signature` lacks the part after the colon. `fieldsOf` is given the
 * operation and the record's name.
 */
export function crossed(
  prefix: string,
  operations: string,
  shapes: Shapes,
  signature: string,
  fieldsOf: (operation: string, name: string) => Partial<IntrinsicFields>,
): Intrinsic[] {
  return expandNames(operations).flatMap((operation) =>
    Object.entries(shapes).flatMap(([names, type]) =>
      expandNames(names.replaceAll('%', operation)).flatMap((name) =>
        records(`${prefix}.${name}`, { signature: `${signature}: ${type}`, ...fieldsOf(operation, name) }),
      ),
    ),
  );
}
