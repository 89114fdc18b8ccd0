// What a step shows besides its sentence: a table, or the implication graph of a conflict.

/** @import { GraphNode, Step } from "./types.js" */
import { hint, html, svg } from "./dom.js";
import { textWidth } from "./shapes.js";
import { counted, shortened } from "./words.js";

const [ROW, HEIGHT, GAP] = [66, 36, 12];

/** @param {NonNullable<Step["table"]>} table */
export function tableOf({ name, headers, rows, total }) {
  const line = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ cells) =>
    html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
  return html(
    "div",
    { class: "truth" },
    html(
      "table",
      {},
      html("caption", {}, name),
      html("thead", {}, line("th", headers)),
      html("tbody", {}, ...rows.map((row) => line("td", row))),
    ),
    total > rows.length && hint(`and ${counted(total - rows.length, "more row")}`),
  );
}

/**
 * Each node lies below its causes, and what is known from earlier levels just above its first use.
 * @param {GraphNode[]} graph
 */
function layers(graph) {
  const depths = graph.map(() => 0);
  graph.forEach(
    ({ causes }, node) => (depths[node] = Math.max(0, ...causes.map((cause) => depths[cause] + 1))),
  );
  graph.forEach(({ causes }, node) => {
    const uses = graph.flatMap((other, user) =>
      other.causes.includes(node) ? [depths[user]] : [],
    );
    if (causes.length === 0 && uses.length > 0) depths[node] = Math.min(...uses) - 1;
  });
  return depths;
}

/**
 * @param {GraphNode[]} graph
 * @param {boolean} hasClause Whether to mark the facts that the learned clause forbids together.
 */
export function graphOf(graph, hasClause) {
  const note = (/** @type {GraphNode} */ { decision, level, reason, causes }) =>
    decision ? `decision ${level}` : (reason ?? (causes.length > 0 ? "" : `level ${level}`));
  const labels = graph.map((node) => [shortened(node.fact, 24), shortened(note(node), 24)]);
  const widths = labels.map(
    ([fact, why]) => 14 + Math.max(textWidth(fact, "13px"), textWidth(why, "11px")),
  );
  const [depths, xs] = [layers(graph), graph.map(() => 0)];
  const rows = [...Map.groupBy(graph.keys(), (node) => depths[node])]
    .sort(([a], [b]) => a - b)
    .map(([, row]) => row);
  const across = (/** @type {number[]} */ row) =>
    row.reduce((sum, node) => sum + widths[node] + GAP, GAP);
  const width = Math.max(...rows.map(across));
  const under = (/** @type {number} */ node) =>
    graph[node].causes.reduce((sum, cause) => sum + xs[cause], 0) / graph[node].causes.length ||
    width;
  for (const row of rows) {
    const spare = (width - across(row)) / (row.length + 1);
    let x = 0;
    for (const node of row.sort((a, b) => under(a) - under(b))) {
      xs[node] = x + spare + GAP + widths[node] / 2;
      x += spare + GAP + widths[node];
    }
  }
  const y = (/** @type {number} */ node) => 6 + HEIGHT / 2 + depths[node] * ROW;
  const arrows = graph.flatMap(({ causes }, node) =>
    causes.map((cause, place) => {
      const [from, to] = [y(cause) + HEIGHT / 2, y(node) - HEIGHT / 2];
      const x =
        xs[node] + (place - (causes.length - 1) / 2) * Math.min(12, widths[node] / causes.length);
      return `M${xs[cause]} ${from}C${xs[cause]} ${from + 16} ${x} ${to - 22} ${x} ${to}m-3-6l3 6l3-6`;
    }),
  );
  const boxes = graph.map((node, place) => {
    const kinds = [
      node.decision && "decision",
      hasClause && node.learned && "learned",
      place === graph.length - 1 && "conflict",
    ];
    return svg(
      "g",
      {
        class: ["fact", ...kinds].filter(Boolean).join(" "),
        transform: `translate(${xs[place]} ${y(place)})`,
      },
      svg("title", {}, `${node.fact} (${note(node) || "inferred"})`),
      svg("rect", {
        x: -widths[place] / 2,
        y: -HEIGHT / 2,
        width: widths[place],
        height: HEIGHT,
        rx: node.decision ? 0 : 9,
      }),
      svg("text", { y: labels[place][1] ? -7 : 0 }, labels[place][0]),
      svg("text", { y: 9, class: "why" }, labels[place][1]),
    );
  });
  const height = y(graph.length - 1) + HEIGHT / 2 + 6;
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Implication graph" },
    svg("path", { d: arrows.join("") }),
    ...boxes,
  );
  Object.assign(picture.style, { maxWidth: `${width / 13}rem`, minWidth: `${width / 18}rem` });
  return html(
    "div",
    { class: "graph" },
    picture,
    hasClause &&
      hint(
        "The facts in thick frames lead to the conflict, so the clause says that one of them is false.",
      ),
  );
}
