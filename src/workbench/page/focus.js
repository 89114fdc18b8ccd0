// When the focused control is removed or hidden, the keyboard goes on from the nearest one that is left.

const FOCUSABLE =
  ":is(button, input, select, textarea, [tabindex]):not(:disabled, [tabindex='-1'])";

/** @param {Element} element */
const isUsable = (element) =>
  element.isConnected && element.checkVisibility() && !element.matches(":disabled");

export function keepFocus() {
  /** The element that was focused last outside a dialog, and then its ancestors. @type {Element[]} */
  let chain = [];
  addEventListener("focusin", (event) => {
    const path = event.composedPath().filter((it) => it instanceof Element);
    if (!path.some((it) => it.matches("dialog"))) chain = path;
  });
  const restore = () => {
    const [last, active] = [chain[0], document.activeElement];
    if (
      !last ||
      (active !== document.body && active !== last) ||
      document.querySelector("dialog") ||
      isUsable(last)
    )
      return;
    const node = last.getAttribute("data-node");
    for (const ancestor of chain.filter((it) => it.isConnected)) {
      const candidates = [
        ...(node ? ancestor.querySelectorAll(`[data-node="${node}"]`) : []),
        ...ancestor.querySelectorAll(FOCUSABLE),
      ];
      const next = candidates.find(isUsable);
      if (next instanceof HTMLElement || next instanceof SVGElement)
        return next.focus({ preventScroll: true });
    }
  };
  const attributeFilter = ["hidden", "disabled", "data-mode", "data-panel", "data-stage"];
  new MutationObserver(restore).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter,
  });
}
