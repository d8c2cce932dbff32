import { readClang, withinTimeLimit } from '../clang/node';
import type { Host } from './compile-source';
import { demanglingLimit } from './demangling-limit';

export const nodeHost: Host = { load: () => readClang(), run: withinTimeLimit, demanglingLimit };
