import { expect, test } from 'vitest';
import { Session } from '../../src/compiler/pipeline/session';

test("another provider's stages open the trace, with keys and statuses like our own", () => {
  const stage = (name, text) => ({ name, description: '', form: 'ir', lines: [{ text }] });
  const provider = {
    name: 'LLVM',
    provide: (name, add) => [stage('sroa', name), stage('instcombine', name), stage('sroa', 'new')].forEach(add),
  };
  const session = new Session();
  session.load('define void @f() {\n  ret void\n}', [provider]);
  const { stages } = session.trace('f');
  expect(stages.slice(0, 4).map(({ key, provider, status, canRun }) => [key, provider, status, canRun])).toEqual([
    ['sroa', 'LLVM', 'changed', false],
    ['instcombine', 'LLVM', 'unchanged', false],
    ['sroa#2', 'LLVM', 'changed', false],
    ['input', undefined, 'changed', true],
  ]);
  expect(stages[0].lines).toEqual([{ text: 'f' }]);
  expect(stages.filter(({ provider, canRun }) => !provider && !canRun).map(({ name }) => name)).toEqual(['legalise']);
});
