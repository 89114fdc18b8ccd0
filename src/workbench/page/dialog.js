// A modal dialog, which stays open to show why the server refused its action.

/** @import { Child } from "./dom.js" */

import { Refused } from "./api.js";
import { button, fill, html } from "./dom.js";

export class Dialog {
  /**
   * @param {string} title
   * @param {string} [kind] A class for its style.
   */
  constructor(title, kind) {
    this.body = html("div", { class: "body" });
    this.fault = html("p", { class: "fault", role: "alert" });
    const heading = html(
      "div",
      { class: "heading" },
      html("h2", {}, title),
      button("Close", () => this.close()),
    );
    /** @type {HTMLDialogElement} */
    this.element = html(
      "dialog",
      { "aria-label": title, class: kind, onclose: () => this.element.remove() },
      heading,
      this.body,
      this.fault,
    );
    // A press on the backdrop targets the dialog itself, and closes it unless something was entered.
    let isTouched = false;
    this.element.addEventListener("input", () => (isTouched = true));
    this.element.addEventListener(
      "pointerdown",
      ({ target }) => target === this.element && !isTouched && this.close(),
    );
  }

  /** @param {Child[]} children */
  show(...children) {
    fill(this.body, ...children);
    document.querySelector("dialog")?.close();
    document.body.append(this.element);
    this.element.showModal();
    return this;
  }

  close() {
    this.element.close();
  }

  /**
   * Closes once the work has succeeded.
   * @param {() => unknown} work
   */
  async attempt(work) {
    if (this.element.ariaBusy) return;
    this.element.ariaBusy = "true";
    try {
      await work();
      this.close();
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.fault.textContent = error.message;
    } finally {
      this.element.ariaBusy = null;
    }
  }

  /**
   * @param {() => unknown} work
   * @param {Child[]} children
   */
  form(work, ...children) {
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.attempt(work);
    };
    return html("form", { onsubmit }, ...children);
  }
}
