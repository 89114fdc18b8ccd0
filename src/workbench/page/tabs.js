// The tabs of the side panel. All but the text are modes, which decide what the network shows.

import { byId } from "./dom.js";

/** @typedef {"search" | "local" | "solve" | "relations"} Mode */
/** @typedef {Mode | "text"} Tab */

/** @type {Tab[]} */
const TABS = ["search", "local", "solve", "relations", "text"];

export class Tabs {
  /** @type {Tab} */
  current = "search";
  /** @type {Mode} */
  mode = "search";

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    byId("panel").addEventListener("click", () =>
      this.showPanel(byId("panel").ariaPressed !== "true"),
    );
    for (const tab of TABS) {
      byId(`tab-${tab}`).addEventListener("click", () => this.select(tab));
      byId(`tab-${tab}`).addEventListener("keydown", ({ key }) => {
        const shown = TABS.filter((other) => !byId(`tab-${other}`).hidden);
        const offset = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (!offset) return;
        this.select(shown[(shown.indexOf(tab) + offset + shown.length) % shown.length]);
        byId(`tab-${this.current}`).focus();
      });
    }
  }

  /** @param {boolean} isShown Without the panel, the network has the whole width. */
  showPanel(isShown) {
    byId("panel").ariaPressed = document.body.dataset.panel = String(isShown);
  }

  /** @param {Tab} chosen */
  select(chosen) {
    [this.current, this.mode] = [chosen, chosen === "text" ? this.mode : chosen];
    for (const tab of TABS) {
      Object.assign(byId(`tab-${tab}`), {
        ariaSelected: String(tab === chosen),
        tabIndex: tab === chosen ? 0 : -1,
      });
      byId(tab).hidden = tab !== chosen;
    }
    Object.assign(document.body.dataset, { tab: chosen, mode: this.mode });
    this.onChange();
  }

  /**
   * Switches the mode. If the Text tab is showing, it stays.
   * @param {Mode} mode
   */
  watch(mode) {
    this.mode = mode;
    this.select(this.current === "text" ? "text" : mode);
  }
}
