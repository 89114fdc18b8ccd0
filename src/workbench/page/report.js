// Holds a report as the library draws it, apart from the page's own styles.

import { html } from "./dom.js";

export class ReportView {
  #content = html("div");

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    element
      .attachShadow({ mode: "open" })
      .append(html("link", { rel: "stylesheet", href: "report.css" }), this.#content);
  }

  /** @param {string} markup The library has escaped all text in it, and the page's policy allows no script there. */
  show(markup) {
    this.#content.replaceChildren(
      ...new DOMParser().parseFromString(markup, "text/html").body.children,
    );
  }
}
