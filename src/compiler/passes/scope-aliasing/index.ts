/**
 * Lets the passes after it use alias scopes, which are what is left of a callee's `noalias` arguments once it is inlined.
 *
 * It changes no instruction.
 */
import { attachment } from '../../ir/metadata/node';
import type { FunctionPass } from '../pass';

export const scopeAliasing: FunctionPass = {
  name: 'scope-aliasing',
  description:
    'Lets later passes use alias scopes, such as those that the noalias arguments of inlined functions leave.',
  after: 'LLVM',
  counters: { scopedAccesses: 'Accesses to memory that are in an alias scope.' },
  run(fn, { count }) {
    count('scopedAccesses', fn.filter((access) => attachment(access, 'alias.scope') !== undefined).length);
    fn.usesAliasScopes = true;
    fn.revision++;
  },
};
