/** A source with another machine's intrinsics is translated for that machine. The compiler then ports the IR. */
import { type ListedTarget, targetList } from '../compiler/targets/list';
import { type ClangTarget, HEADERS_ROOT } from './arguments';

const homeOf = (header: string): ListedTarget | undefined =>
  targetList.find(({ intrinsicHeaders }) => intrinsicHeaders?.test(header));

/** Such a header is hidden, so that `__has_include` is false of it, and including it fails at once. */
export function isForeignHeader(path: string, { triple }: ClangTarget): boolean {
  const home = path.startsWith(HEADERS_ROOT) ? homeOf(path.slice(path.lastIndexOf('/') + 1)) : undefined;
  return home !== undefined && home.triple !== triple;
}

/** From clang's complaints: the target that the source was written for, and why it seems so. */
export function intendedTarget(messages: string, target: ClangTarget): { home: ListedTarget; why: string } | undefined {
  const header = /fatal error: '([\w.]+)' file not found/.exec(messages)?.[1];
  const home = header === undefined ? undefined : homeOf(header);
  if (home && home.triple !== target.triple) return { home, why: `includes ${header}` };
  const feature = /error: .* (?:requires|needs) target feature '?([\w.-]+)/.exec(messages)?.[1];
  const later = targetList.slice(
    targetList.findIndex(({ clangFlags }) => String(clangFlags) === String(target.clangFlags)) + 1,
  );
  const newer = later.filter(({ triple }) => triple === target.triple);
  const next =
    feature &&
    (newer.findLast(({ keyFeature, features }) => keyFeature === feature || features.test(feature)) ?? newer.at(0));
  return next ? { home: next, why: `needs the feature ${feature}` } : undefined;
}
