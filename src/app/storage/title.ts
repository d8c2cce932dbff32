import type { LanewiseDocument } from '../../document/document';
import { hasMangledNames } from '../../listing/mangled-names';

/** The document's title, or else the name of the file that its IR was made from, or of its first function. */
export function titleOf({ title, source, settings }: LanewiseDocument): string {
  const file = () => /^source_filename = "(?:[^"\n]*(?:\/|\\5C|\\\\))?([\w+.-]+\.\w{1,4})"/m.exec(source)?.[1];
  const definition =
    (settings.language ?? 'ir') === 'ir' ? /^define [^@\n]*(@[^(\n]+)/m : /^(?!static)\w[^(\n]*?(\w+) ?\([^;{]*\{/m;
  const firstFunction = () => definition.exec(source.slice(0, 1e6))?.[1];
  const whole = title ?? file() ?? firstFunction() ?? 'Untitled';
  // Half a mangled name cannot be demangled.
  return whole.slice(0, hasMangledNames(whole) ? 1000 : 80);
}

/** A safe name for a download, without its extension. */
export function fileStem(name: string): string {
  return (
    name
      .replace(/\.(ll|bc|c|cc|cpp|cxx|h|hpp|rs|lanewise\.json|json)$/, '')
      .slice(0, 80)
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[-.]+|-+$/g, '') || 'lanewise'
  );
}
