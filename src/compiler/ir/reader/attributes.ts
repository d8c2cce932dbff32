/** Attributes and calling conventions, respelled as LLVM 22 has them. */
import { type Attribute, type Attributes, alignAttribute, hasAttribute, noAttributes } from '../attributes';
import type { Type } from '../types';
import { requireBody, requireLayout } from './missing-types';
import type { Reader } from './reader';
import { atType, readType } from './types';
import { atConstantWord } from './values';

const words = (text: string): Set<string> => new Set(text.split(/\s+/));

const valueAttributes = words(`align alignstack allocalign allocptr byref byval captures dead_on_return dead_on_unwind
  dereferenceable dereferenceable_or_null elementtype immarg inalloca initializes inreg nest noalias nocapture noext
  nofpclass nofree nonnull noundef preallocated range readnone readonly returned signext sret swiftasync swifterror
  swiftself writable writeonly zeroext`);

const functionAttributes = words(`alignstack allockind allocsize alwaysinline argmemonly builtin cold convergent
  coro_elide_safe coro_only_destroy_when_complete disable_sanitizer_instrumentation fn_ret_thunk_extern hot
  hybrid_patchable inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint jumptable memory minsize mustprogress
  naked nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate nofree noimplicitfloat
  noinline nomerge nonlazybind noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync
  nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize preallocated presplitcoroutine readnone readonly
  returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
  sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
  shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp uwtable
  vscale_range willreturn writeonly`);

const typedAttributes = words('byref byval elementtype inalloca preallocated sret');

/** Words that may follow a function's attributes on the same line. */
const afterFunctionAttributes = words(`align section partition comdat gc prefix prologue personality to unwind
  define declare attributes ret br call tail musttail notail store unreachable switch fence invoke resume`);

const oldAccesses = new Map(Object.entries({ readnone: 'none', readonly: 'read', writeonly: 'write' }));
const oldLocations = new Map([
  ['argmemonly', ['argmem']],
  ['inaccessiblememonly', ['inaccessiblemem']],
  ['inaccessiblemem_or_argmemonly', ['argmem', 'inaccessiblemem']],
]);

const CONVENTION = /^(\w*cc|ptx_\w+|spir_\w+|amdgpu_\w+|aarch64_\w+|riscv_\w+|cc\d+)$/;

/** Undefined for the C convention. */
export function readConvention(reader: Reader): string | undefined {
  if (!reader.at('word') || !CONVENTION.test(reader.text)) return undefined;
  const word = reader.take('word', 'a calling convention');
  if (word === 'cc') return `cc ${reader.takeCount('the number of a calling convention')}`;
  return word === 'ccc' ? undefined : word;
}

/** The attributes between a parameter's or argument's type and its name or value. */
export function readParameterAttributes(reader: Reader): Attributes {
  return readValueAttributes(reader, atConstantWord);
}

export function readResultAttributes(reader: Reader): Attributes {
  return readValueAttributes(reader, (at) => atType(at) || at.atWord('addrspace') || at.nextCharacter() === '@');
}

function readValueAttributes(reader: Reader, isEnd: (reader: Reader) => boolean): Attributes {
  const { pointee } = reader;
  let attributes: Attribute[] | undefined;
  while (reader.at('string') || (reader.at('word') && (valueAttributes.has(reader.text) || !isEnd(reader)))) {
    const attribute = readAttribute(reader, valueAttributes, pointee);
    attributes ??= [];
    if (attribute) attributes.push(attribute);
  }
  reader.pointee = pointee;
  return attributes ?? noAttributes;
}

function atFunctionAttribute(reader: Reader): boolean {
  if (reader.at('hash')) return !reader.text.startsWith('dbg_');
  if (!reader.at('word')) return reader.at('string');
  return functionAttributes.has(reader.text) || (reader.continuesLine && !afterFunctionAttributes.has(reader.text));
}

/** Code around a call of these is wrong without `returns_twice`, which a paste loses with the attribute groups. */
const RETURNS_TWICE = /^(_{0,2}(sig)?setjmp|savectx|vfork|getcontext)$/;

/** The attributes of a function of the C library, with what its name implies. */
export function withImpliedAttributes(name: string, attributes: Attributes): Attributes {
  if (!RETURNS_TWICE.test(name) || hasAttribute(attributes, 'returns_twice')) return attributes;
  return attributes.concat({ name: 'returns_twice', text: 'returns_twice' });
}

/** In the first round, groups are left out, since they are defined further down. */
export function readFunctionAttributes(reader: Reader): Attributes {
  let attributes = noAttributes;
  while (atFunctionAttribute(reader)) {
    const added = reader.at('hash') ? readGroupReference(reader) : readAttribute(reader, functionAttributes);
    // Sharing a lone group's list saves a copy at every call.
    if (added) attributes = attributes.length === 0 && Array.isArray(added) ? added : attributes.concat(added);
  }
  return upgradeMemoryAttributes(attributes);
}

function readGroupReference(reader: Reader): Attributes | undefined {
  const group = reader.attributeGroups.get(reader.text);
  if (!group && !reader.isFirstRound) {
    reader.assume('groups', `Attribute groups that are not defined, such as #${reader.text}, are taken to be empty.`);
  }
  reader.next();
  return group;
}

/** `attributes #0 = { … }` */
export function readAttributeGroup(reader: Reader): void {
  reader.expectWord('attributes');
  const name = reader.take('hash', 'a group number, such as #0');
  reader.expect('=');
  reader.expect('{');
  const attributes: Attribute[] = [];
  while (!reader.accept('}')) {
    if (!reader.at('word') && !reader.at('string')) reader.expected("an attribute or '}'");
    const attribute = readAttribute(reader, functionAttributes);
    if (attribute) attributes.push(attribute);
  }
  if (!reader.attributeGroups.has(name)) reader.attributeGroups.set(name, upgradeMemoryAttributes(attributes));
}

export function readAlignment(reader: Reader): number {
  const bytes = Number(reader.text);
  const isPowerOfTwo = bytes === 0 || (bytes <= 2 ** 32 && Number.isInteger(Math.log2(bytes)));
  if (reader.at('number') && !isPowerOfTwo) reader.fail('An alignment is a power of two, up to 2^32.');
  return reader.takeCount('an alignment');
}

/** Undefined for one that is not in `known`. */
function readAttribute(reader: Reader, known: ReadonlySet<string>, pointee?: Type): Attribute | undefined {
  const at = reader.mark();
  const name = reader.text;
  if (reader.accept('string')) {
    const value = reader.accept('=') ? `="${reader.take('string', 'a string')}"` : '';
    return { name: `"${name}"`, text: `"${name}"${value}` };
  }
  reader.next();
  if (!known.has(name)) {
    if (reader.at('(')) reader.takeBrackets();
    else if (reader.accept('=')) reader.next();
    reader.assume(`attribute ${name}`, `'${name}' is not an attribute that Lanewise knows here, so it is skipped.`, at);
    return undefined;
  }
  if (name === 'nocapture') return { name: 'captures', text: 'captures(none)' };
  if (name === 'align') {
    const isBracketed = reader.accept('(');
    const bytes = readAlignment(reader);
    if (isBracketed) reader.expect(')');
    return bytes > 0 ? alignAttribute(bytes) : undefined;
  }
  if (typedAttributes.has(name)) {
    const isSpelled = reader.accept('(');
    const type = isSpelled ? readType(reader) : (pointee ?? reader.expected(`'(' and a type after '${name}'`));
    if (isSpelled) reader.expect(')');
    else if (type.kind === 'struct') requireBody(reader, type, at);
    if (reader.scope && name === 'byval') requireLayout(reader, type, at);
    return { name, text: `${name}(${type.text})`, type };
  }
  const argument = reader.accept('=')
    ? `(${reader.takeCount('a number')})`
    : reader.at('(')
      ? reader.takeBrackets()
      : '';
  if (argument === '') return { name, text: name };
  const number = Number(argument.slice(1, -1));
  return Number.isNaN(number) ? { name, text: name + argument } : { name, text: name + argument, number };
}

/** `argmemonly readonly` becomes `memory(argmem: read)`. */
function upgradeMemoryAttributes(attributes: Attributes): Attributes {
  const isOld = ({ name }: Attribute): boolean => oldAccesses.has(name) || oldLocations.has(name);
  if (!attributes.some(isOld)) return attributes;
  let access = 'readwrite';
  let locations: readonly string[] | undefined;
  for (const { name } of attributes) {
    access = oldAccesses.get(name) ?? access;
    locations = oldLocations.get(name) ?? locations;
  }
  const effects = locations && access !== 'none' ? locations.map((place) => `${place}: ${access}`).join(', ') : access;
  return attributes.filter((attribute) => !isOld(attribute)).concat({ name: 'memory', text: `memory(${effects})` });
}
