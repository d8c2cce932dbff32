const PAINT = ['fill', 'fill-opacity', 'stroke', 'stroke-width', 'stroke-dasharray', 'opacity'];
const TYPE = ['font-family', 'font-size', 'font-weight', 'font-style', 'text-anchor', 'text-decoration'];

/** The drawing as a file that needs no style sheet: each element gets the colours and fonts that it has on screen. */
export function standaloneSvg(drawing: SVGSVGElement): string {
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  const originals = [drawing, ...drawing.querySelectorAll('*')];
  [copy, ...copy.querySelectorAll('*')].forEach((element, index) => {
    for (const name of element.getAttributeNames()) {
      if (/^(?:class|style|role|tabindex|aria-.*|data-node)$/.test(name)) element.removeAttribute(name);
    }
    const style = getComputedStyle(originals[index]);
    const properties = element instanceof SVGTextContentElement ? [...PAINT, ...TYPE] : PAINT;
    for (const name of properties) element.setAttribute(name, style.getPropertyValue(name));
  });
  for (const element of copy.querySelectorAll('[data-screen-only]')) element.remove();
  copy.setAttribute('style', `background: ${getComputedStyle(document.body).backgroundColor}; white-space: pre`);
  return new XMLSerializer().serializeToString(copy);
}
