// The drawing as a file that needs no style sheet.

/** @import { Drawing } from "./drawing.js" */

import { svg } from "./dom.js";
import { bounds } from "./viewport.js";

const STROKE = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-opacity",
  "vector-effect",
];
const TEXT = [
  "fill",
  "font-family",
  "font-size",
  "font-weight",
  "text-anchor",
  "dominant-baseline",
  "text-decoration-line",
];
const GEOMETRY = ["d", "x", "y", "r", "rx", "width", "height", "transform"];

/**
 * @param {Element} element
 * @returns {Element}
 */
function styled(element) {
  const copy = document.createElementNS(element.namespaceURI, element.localName);
  for (const { name, value } of element.attributes)
    if (GEOMETRY.includes(name)) copy.setAttribute(name, value);
  const style = getComputedStyle(element);
  for (const name of { text: TEXT, g: [], title: [] }[element.localName] ?? STROKE) {
    copy.setAttribute(
      name.replace(/-line$/, ""),
      style.getPropertyValue(name).replace("rgba(0, 0, 0, 0)", "none"),
    );
  }
  // XML has no way to write most control characters.
  if (element.children.length === 0)
    copy.textContent = element.textContent.replace(/[^\P{Cc}\t\n]|[\uFFFE\uFFFF]/gu, "\uFFFD");
  copy.append(
    ...[...element.children].filter((child) => !child.matches(".target, .gist")).map(styled),
  );
  return copy;
}

/** @param {Drawing} drawing */
export function svgText(drawing) {
  const { x, y, width, height } = bounds(drawing.boxes, 40);
  const corner = { x: x - width / 2, y: y - height / 2 };
  const ground = svg("rect", {
    ...corner,
    width,
    height,
    fill: getComputedStyle(document.body).backgroundColor,
  });
  const root = svg(
    "svg",
    { viewBox: [corner.x, corner.y, width, height].join(" "), width, height },
    ground,
    styled(drawing.element),
  );
  return `${new XMLSerializer().serializeToString(root)}\n`;
}
