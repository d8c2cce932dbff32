/** Intrinsics on memory, pointers and the stack. The code generator builds most of them with loops, calls or the ABI. */
import { i32 } from '../types';
import { maskPointer } from './forms';
import { family, type Intrinsic, opaque, readsAnywhere, readsArguments, records, writesArguments } from './record';

const loading = { address: 0, mask: 1, data: 2 };
const storing = { data: 0, address: 1, mask: 2 };

export const memoryIntrinsics = (): Intrinsic[] => [
  ...family(
    { signature: 'T* ptr* M T: vector', effects: readsArguments, movesBits: true },
    {
      'masked.load': { mask: { kind: 'load', ...loading } },
      'masked.expandload': { signature: 'T* ptr M T: vector', mask: { kind: 'load', ...loading, isPacked: true } },
      'masked.gather': { signature: 'T* P* M T: vector', effects: readsAnywhere, mask: { kind: 'gather', ...loading } },
    },
  ),
  ...family(
    { signature: 'void T* ptr* M: vector', effects: writesArguments, movesBits: true },
    {
      'masked.store': { mask: { kind: 'store', ...storing } },
      'masked.compressstore': {
        signature: 'void T* ptr M: vector',
        mask: { kind: 'store', ...storing, isPacked: true },
      },
      'masked.scatter': {
        signature: 'void T* P* M: vector',
        effects: { ...writesArguments, onlyArguments: false },
        mask: { kind: 'scatter', ...storing },
      },
    },
  ),
  ...family(
    { signature: 'void ptr* ptr* int* i1', effects: { ...writesArguments, reads: true } },
    {
      memcpy: { block: 'copy', library: 'memcpy' },
      'memcpy.inline': { block: 'copy' },
      memmove: { block: 'move', library: 'memmove' },
    },
  ),
  ...family(
    { signature: 'void ptr* i8 int* i1', effects: writesArguments, block: 'fill' },
    {
      memset: { library: 'memset' },
      'memset.inline': {},
    },
  ),
  ...family(
    { signature: 'void ptr*', effects: opaque },
    {
      stackrestore: { isLegal: true },
      va_start: { isLegal: true, needsOwnFrame: true },
      stacksave: { signature: 'ptr*', isLegal: true, needsOwnFrame: true },
      va_copy: { signature: 'void ptr* ptr' },
    },
  ),
  // No target compiles these, but the IR passes must respect them.
  ...family(
    { signature: 'ptr*', effects: opaque, needsOwnFrame: true },
    {
      'addressofreturnaddress sponentry': {},
      frameaddress: { signature: 'ptr* i32' },
      'returnaddress eh.dwarf.cfa': { signature: 'ptr i32' },
      'localescape eh.unwind.init': { signature: 'void ...' },
      'eh.sjlj.setjmp': { signature: 'i32 ptr' },
      'eh.return': { signature: 'void int* ptr', effects: { ...opaque, returns: false } },
    },
  ),
  ...records('ptrmask', {
    signature: 'T* T ints*',
    onIntegers: (_, a, b) => a & b,
    portable: (b, { operands: [pointer, mask] }) => maskPointer(b, pointer, mask),
  }),
  ...records('load.relative', {
    signature: 'ptr ptr int*',
    effects: readsArguments,
    portable: (b, { operands: [table, offset] }) => b.offset(table, b.load(i32, b.offset(table, offset), 4)),
  }),
];
