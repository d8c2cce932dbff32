import { pathToFileURL } from 'node:url';
import { packedClang } from '../../build/clang/pack';
import { FrontEnd } from '../../src/clang/front-end';
import { readClang } from '../../src/clang/node';
import { writtenSource } from '../../src/clang/written';
import { targetList } from '../../src/compiler/targets/list';

export const image = await readClang(pathToFileURL(`${packedClang()}/`));
export const frontEnd = new FrontEnd(image);

export const targetCalled = (name) => targetList.find((target) => target.name === name);

export function translate(text, { language = 'c', flags = '', target = 'x86_64-avx2', by = frontEnd, around } = {}) {
  return by.translate({ language, file: 'source.c', text, flags }, targetCalled(target), around);
}

/** A document as the page's compiler is given it. */
export function programOf(document, targets = document.settings.targets) {
  const written = writtenSource(document);
  if (!written) return document.source;
  const translated = (target) => [target, { ...frontEnd.translate(written, targetCalled(target)), written }];
  return { ...written, byTarget: Object.fromEntries(targets.map(translated)) };
}
