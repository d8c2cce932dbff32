import type { LanewiseDocument } from '../../document/document';

/** The document's title, or else its first function's name. */
export function titleOf({ title, source }: LanewiseDocument): string {
  const firstFunction = /^define [^@\n]*(@[^(\n]+)/m.exec(source)?.[1];
  return (title ?? firstFunction ?? 'Untitled').slice(0, 80);
}

/** A safe name for a download, without its extension. */
export function fileStem(name: string): string {
  return (
    name
      .replace(/\.(ll|lanewise\.json|json)$/, '')
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[-.]+|-+$/g, '') || 'lanewise'
  );
}
