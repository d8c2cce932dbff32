import { describe, expect, test } from 'vitest';
import { withPlainNames } from '../../src/cli/demangle';
import { loadDemangler } from '../../src/listing/demangler';
import { demangleIr, demangleSentence, demangleText } from '../../src/listing/mangled-names';
import { hasTools, runTool } from '../support/toolchain';
import { irOf, loaded, UNOPTIMISED } from './support';

const demangle = await loadDemangler();
const LEGACY = '_ZN54_$LT$f32$u20$as$u20$core..iter..traits..accum..Sum$GT$3sum17h63c7eee8c196593aE';

test.each([
  [demangleText, '  call    _ZN3geo3sumEPKfi@PLT', '  call    geo::sum(float const*, int)@PLT'],
  [demangleText, `  bl ${LEGACY}`, '  bl <f32 as core::iter::traits::accum::Sum>::sum'],
  [demangleText, '_RNvCs15kBYyAo9fc_7mycrate7example:', 'mycrate::example:'],
  [demangleText, '_Result _ZERO my_Z1fv', '_Result _ZERO my_Z1fv'],
  [demangleIr, 'call void @_Z1fi(i32 1), !note !{!"_Z1fi"}', 'call void @"f(int)"(i32 1), !note !{!"_Z1fi"}'],
  [demangleIr, `call void @"${LEGACY}"()`, 'call void @"<f32 as core::iter::traits::accum::Sum>::sum"()'],
  [demangleIr, '_Z1fi.exit:', '"f(int).exit":'],
  [demangleSentence, '@_Z1fi is inlined, as are @g and `_Z1hv`.', '`f(int)` is inlined, as are @g and `h()`.'],
])('%# shows %2$s demangled', (show, text, wanted) => {
  expect(show(text, demangle)).toBe(wanted);
});

test('a name that expands without end is left as it is', async () => {
  const doublings = [...'0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((id) => `S_IS${id}_S${id}_E`);
  const endless = [{ message: `@_Z1f1AIiiE${doublings.join('')}` }];
  expect(await withPlainNames(endless)).toEqual(endless);
  expect(await withPlainNames([{ message: '@_Z1fi' }])).toEqual([{ message: '`f(int)`' }]);
});

test.each([
  ['_ZN4core3cmp3Ord3max17h4a8f6b7bd27fdb43E', true],
  [LEGACY, true],
  ['_RINvNtCs1234_4core3ptr13drop_in_placefECs99_4mine', true],
  ['_ZN4mine3sum17h4a8f6b7bd27fdb43E', false],
  ['_ZN52_$LT$mine..Point$u20$as$u20$core..ops..arith..Add$GT$3add17h4a8f6b7bd27fdb43E', false],
  ['_RNvCs99_4mine3sum', false],
])('%s is of a library: %s', (name, isLibrary) => {
  const { functions } = loaded(`define void @"${name}"() { ret void }\ndefine void @main() { ret void }`).outline;
  expect(functions[0].isLibrary ?? false).toBe(isLibrary);
});

describe.runIf(hasTools('clang-22', 'llvm-cxxfilt-22'))('a program in C++', () => {
  const text = `#include <algorithm>
#include <vector>
namespace geo { template <class T, int N> struct Pack { T d[N]; T first() const { return d[0]; } }; }
float f(std::vector<float> &v, geo::Pack<float, 4> p) {
  v.push_back(p.first());
  return *std::max_element(v.begin(), v.end(), [](float a, float b) { return a > b; });
}`;
  const functions = () => loaded(irOf('a.cpp', text, UNOPTIMISED)).outline.functions;

  test('has its own functions told from those of the library, with no debug information', () => {
    const own = functions().filter(({ isLibrary }) => !isLibrary);
    expect(own.map(({ name }) => demangle(name).replace(/\(.*\)::/, '::'))).toEqual([
      'f(std::vector<float, std::allocator<float> >&, geo::Pack<float, 4>)',
      'geo::Pack<float, 4>::first() const',
      'f::$_0::operator()(float, float) const',
    ]);
  });

  test('has the names that llvm-cxxfilt gives, but for the result type of a template', () => {
    const symbols = functions().flatMap(({ name }) => (name.startsWith('_Z') ? name : []));
    const names = runTool('llvm-cxxfilt-22', symbols).toString().split('\n');
    const tight = (name) => name.replaceAll(' ', '');
    const same = symbols.filter((symbol, index) => tight(names[index]).endsWith(tight(demangle(symbol))));
    expect(symbols.filter((symbol) => demangle(symbol) === symbol)).toEqual([]);
    expect(same.length / symbols.length).toBeGreaterThan(0.9);
  });
});
