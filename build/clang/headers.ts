/** The headers that ship: clang's own, libc++, and musl's made to describe glibc on Linux in place of WebAssembly. */
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parseTar } from 'nanotar';
import { declarations, errors, libcxxSettings, machineFacts, macros, structs, types } from './glibc.ts';
import { neonHeader } from './neon/header.ts';

/** ISO C's, and those of POSIX that libc++ and small programs include. Any other would need facts that we do not check. */
const LIBC = `assert complex ctype errno features fenv inttypes limits locale math setjmp stdint stdio stdlib string
  threads time uchar wchar wctype alloca byteswap endian malloc memory nl_types pthread sched strings unistd
  sys/select sys/time sys/types`.split(/\s+/);

/** For other languages, and for machines that are no target. */
const UNUSED =
  /cuda|hip|hlsl|opencl|spirv|gpuintrin|nvptx|hexagon|hvx|velintrin|^(vec|s390|la?sx)intrin|^msa|modulemap/;

/** musl's headers keep its own text beside WASI's, behind this macro. */
const MUSL = '__wasilibc_unmodified_upstream';

const asForLinux = (text: string) =>
  text.replaceAll(`#ifdef ${MUSL} /* Use the compiler's`, '#if 0 /*').replaceAll(MUSL, '__linux__');

function withMacros(text: string, values: Readonly<Record<string, string | null>> = {}): string {
  return Object.entries(values).reduce((header, [name, value]) => {
    const definition = value === null ? '' : `#define ${name} ${value}`;
    const old = new RegExp(`^#define\\s+${name}(?!\\w).*`, 'gm');
    return old.test(header) ? header.replace(old, definition) : `${header}${definition}\n`;
  }, text);
}

function withDeclarations(text: string, name: string): string {
  return (declarations[name] ?? []).reduce((header, [musl, glibc]) => {
    if (!musl.test(header)) throw new Error(`${name} no longer has ${musl}`);
    return header.replace(musl, glibc);
  }, text);
}

function allTypes(): string {
  const whenNeeded = (name: string, declaration: string) =>
    `#if defined(__NEED_${name}) && !defined(__DEFINED_${name})\n#define __DEFINED_${name}\n${declaration};\n#endif\n`;
  return [
    machineFacts,
    '#ifdef __cplusplus\n#define __DEFINED_wchar_t\n#endif\n',
    ...Object.entries(types).map(([name, type]) => whenNeeded(name, `typedef ${type} ${name}`)),
    ...Object.entries(structs).map(([name, fields]) => whenNeeded(`struct_${name}`, `struct ${name} { ${fields} }`)),
  ].join('');
}

const errorNumbers = () =>
  errors
    .trim()
    .split(/\s+/)
    .map((name, index) => (name === '-' ? '' : `#define E${name} ${index + 1}\n`))
    .join('');

/** By path. `archive` is the package's tar, and `ownFolder` has the headers that are ours. */
export function headersFrom(archive: Uint8Array, ownFolder: string): Record<string, string> {
  const headers: Record<string, string> = {
    'clang/include/arm_neon.h': neonHeader(),
    'libc/bits/alltypes.h': allTypes(),
    'libc/bits/errno.h': errorNumbers(),
    'libc/bits/limits.h': '',
    'libc/bits/posix.h': '',
  };
  for (const entry of parseTar(archive)) {
    const [, folder = '', name] = /^include\/(wasm32-wasip1\/|c\+\+\/v1\/)?(.+)/.exec(entry.name) ?? [];
    if (!name || entry.type !== 'file') continue;
    if (folder === '') {
      if (!name.includes('/') && !UNUSED.test(name)) headers[`clang/include/${name}`] = entry.text;
    } else if (folder === 'c++/v1/') {
      if (name.startsWith('__cxx03/')) continue;
      headers[folder + name] = withMacros(entry.text, name === '__config_site' ? libcxxSettings : {});
    } else if (LIBC.includes(name.replace(/\.h$/, ''))) {
      headers[`libc/${name}`] = withMacros(withDeclarations(asForLinux(entry.text), name), macros[name]);
    }
  }
  for (const entry of readdirSync(ownFolder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile()) headers[`libc/${relative(ownFolder, path)}`] = readFileSync(path, 'utf8');
  }
  return headers;
}
