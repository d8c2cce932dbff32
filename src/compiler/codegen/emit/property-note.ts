/** The linker keeps a protection of control flow only if every object has it in this note. */
import type { ListingLine } from '../../ir/diagnostic';
import type { Module } from '../../ir/module';
import type { Target } from '../target';
import { directive } from './format';

const NT_GNU_PROPERTY_TYPE_0 = 5;

export function propertyNote(module: Module, { hardening }: Target): ListingLine[] {
  const property = hardening.property?.(module);
  if (!property?.bits) return [];
  return [
    directive('.section', '.note.gnu.property,"a",@note'),
    directive('.p2align', '3'),
    // The sizes of the owner's name and of what follows it.
    directive('.long', `4, 16, ${NT_GNU_PROPERTY_TYPE_0}`),
    directive('.asciz', '"GNU"'),
    // The property's type, size and value, and padding.
    directive('.long', `0x${property.type.toString(16)}, 4, ${property.bits}, 0`),
  ];
}
