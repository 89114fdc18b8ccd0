// An answer in words and lists, as the Solve panel shows it.

/** @import { Answer, Culprit } from "./types.js" */
import { button, buttonRow, hint, html } from "./dom.js";
import { bytesOf, download } from "./files.js";
import { capitalised, counted, duration } from "./words.js";

/** @param {Answer} answer */
export function verdict({ status, goals, conflict, reason, shortfall, complete, totals }) {
  const values = goals.map(({ value }) => value).join(", then ");
  const value = values && `, of value ${values}`;
  if (status === "OPTIMUM FOUND") return `Found a best solution${value}, and verified it.`;
  if (status === "UNKNOWN")
    return "Stopped without an answer, which does not show that there is no solution.";
  if (status === "SATISFIABLE") {
    const place = goals.findIndex(({ isProved }) => !isProved);
    const [bound, which] = [goals[place]?.bound, goals.length > 1 ? ` in goal ${place + 1}` : ""];
    const open =
      values &&
      ` Stopped before proving it the best${bound ? `; none beats ${bound}${which}` : ""}.`;
    return `Found a solution${value}, and verified it.${open}`;
  }
  if (!conflict?.length) return `There is no solution${reason ? `: ${reason}` : ""}.`;
  const blame =
    totals.conflict === 1
      ? "1 constraint can never hold"
      : `${counted(totals.conflict, "constraint")} cannot hold together`;
  const numbers = shortfall ? ` In all, ${shortfall.sentence}.` : "";
  return `There is no solution: ${blame}.${numbers}${complete ? "" : " Stopped before each was shown to be needed."}`;
}

/**
 * @param {NonNullable<Answer["report"]>["files"]} files
 * @param {string} stem
 */
function downloads(files, stem) {
  const isAlone = files.filter(({ kind }) => kind === "csv").length === 1;
  const save = (/** @type {(typeof files)[number]} */ { kind, table, bytes }) => {
    const own = kind === "csv" && !isAlone ? table : null;
    const label = { csv: own ? `CSV of ${own}` : "CSV", xlsx: "Workbook", html: "Report" }[kind];
    return button(label, () => download(`${stem}-${own ?? "answer"}.${kind}`, bytesOf(bytes)));
  };
  return buttonRow(html("span", { class: "hint" }, "Download"), ...files.toReversed().map(save));
}

/**
 * @param {Answer} answer
 * @param {string} stem Of the model's name.
 * @param {(line: number) => unknown} showLine
 */
export function answerParts(answer, stem, showLine) {
  const { status, totals, text, isWhole, seconds, report, shortfall } = answer;
  const item = (/** @type {Culprit} */ { name, line }) =>
    html(
      "li",
      {},
      button(`line ${line}`, () => showLine(line), { class: "slight" }),
      name,
    );
  const list = (/** @type {string} */ title, /** @type {keyof Answer["totals"]} */ name) => {
    const culprits = answer[name] ?? [];
    const rest = totals[name] - culprits.length;
    return (
      culprits.length > 0 &&
      html(
        "section",
        {},
        html("h2", {}, title),
        html("ul", { class: "culprits", "aria-label": title }, ...culprits.map(item)),
        rest > 0 && html("p", {}, `… and ${counted(rest, "other")}.`),
      )
    );
  };
  return [
    html(
      "p",
      {},
      html("strong", {}, capitalised(status.toLowerCase())),
      ` after ${duration(seconds)}`,
    ),
    shortfall && html("p", { class: "banner" }, `${capitalised(shortfall.sentence)}.`),
    report && report.files.length > 0 && downloads(report.files, stem),
    text !== null &&
      html(
        "details",
        { open: !report?.isShown },
        html("summary", {}, "As text"),
        html("pre", { tabindex: 0, "aria-label": "Solution" }, text),
      ),
    !isWhole &&
      text !== null &&
      hint("The text is cut short here. `arcwise solve` prints all of it."),
    list("These cannot hold together", "conflict"),
    list("Without these there is a solution", "repair"),
    list("Broken in this solution", "broken"),
  ];
}
