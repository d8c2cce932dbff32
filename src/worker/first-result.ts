/**
 * The first visit's result, compiled as the site is built. The compiler is larger than the rest of the first view
 * together, so the page shows this while the worker loads, and the worker's own result then replaces it.
 */
import '../compiler/targets';
import { createDocument } from '../document/document';
import { firstExample } from '../lessons/examples/first';
import type { Catalogue, Presentation } from './protocol';
import { CompilerService } from './service';

export function firstResult(): { catalogue: Catalogue; presentation: Presentation } {
  const document = createDocument(firstExample.document);
  const service = new CompilerService();
  service.load(document.source);
  const { passes, ...rest } = service.catalogue();
  // Nothing shows a pass's options at first, and they come with the worker's result.
  const catalogue = { ...rest, passes: passes.map((pass) => ({ ...pass, options: undefined })) };
  return { catalogue, presentation: service.present(document) };
}
