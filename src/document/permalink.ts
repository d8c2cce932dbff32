/**
 * A permalink is `#v1/` and the workspace's JSON, deflated and in base64url. It stays in the fragment, so no server
 * sees it. The deflate stream has zlib's wrapper, whose checksum catches a changed character.
 */
import type { LanewiseDocument } from './document';
import {
  DocumentError,
  damaged,
  FORMAT_VERSION,
  MAX_WORKSPACE_BYTES,
  readWorkspace,
  tooLarge,
  tooNew,
  writeWorkspace,
} from './workspace';

/** Past this many characters, mail and chat programs are likely to cut a link. */
export const LONG_LINK_LENGTH = 8000;

/** Firefox opens no longer address. */
export const MAX_LINK_LENGTH = 2 ** 20;

/** The fragment of a permalink, with its `#`. */
export async function encodeFragment(document: LanewiseDocument): Promise<string> {
  const deflated = new Blob([writeWorkspace(document)]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  return `#v${FORMAT_VERSION}/${toBase64Url(bytes)}`;
}

/** A whole permalink. `base` is where the app is served. */
export async function createPermalink(document: LanewiseDocument, base: string): Promise<string> {
  return base.replace(/#.*/s, '') + (await encodeFragment(document));
}

/** Rejects with a `DocumentError`. */
export async function decodeFragment(fragment: string): Promise<LanewiseDocument> {
  // Mail wraps a link and escapes parts of it, and a sentence leaves its punctuation at the end.
  const unescaped = fragment.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  const match = /^#v(\d+)\/([\w-]*)/.exec(unescaped.replace(/\s/g, ''));
  if (!match) throw damaged('link');
  const version = Number(match[1]);
  if (version > FORMAT_VERSION) throw tooNew('link', version);
  try {
    return readWorkspace(await inflate(fromBase64Url(match[2])), 'link');
  } catch (error) {
    throw error instanceof DocumentError ? error : damaged('link');
  }
}

/** Stops at the limit, so a small link cannot fill the memory. */
async function inflate(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate')).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    size += chunk.value.length;
    if (size > MAX_WORKSPACE_BYTES) {
      await reader.cancel();
      throw tooLarge('link');
    }
    chunks.push(chunk.value);
  }
  return new Blob(chunks).text();
}

function toBase64Url(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
  return btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function fromBase64Url(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text.replaceAll('-', '+').replaceAll('_', '/'));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}
