// Puts the parts of the page together, and shows the state of whichever mode is chosen.

/** @import { ArcName } from "./types.js" */

import { call } from "./api.js";
import { Workspace } from "./workspace.js";
import { Canvas } from "./canvas.js";
import { bindCommands, bindPreferences } from "./commands.js";
import { byId, fill, update, write } from "./dom.js";
import { keepFocus } from "./focus.js";
import { openSample } from "./gallery.js";
import { openLink } from "./link.js";
import { LocalPanel } from "./local-panel.js";
import { notify, report } from "./notice.js";
import { localPicture, searchPicture } from "./picture.js";
import { Player } from "./player.js";
import { Practice } from "./practice.js";
import { QueensBoard } from "./queens-board.js";
import { RelationsPanel } from "./relations-panel.js";
import { openRule } from "./rule-dialog.js";
import { SearchPanel } from "./search-panel.js";
import { SolvePanel } from "./solve-panel.js";
import { newWork, unreadable, works } from "./storage.js";
import { SudokuBoard } from "./sudoku-board.js";
import { noteLeaving, resumed } from "./tab-state.js";
import { Tabs } from "./tabs.js";
import { TextPanel } from "./text-panel.js";
import { Transport } from "./transport.js";
import { addVariable, openVariable } from "./variable-dialog.js";

export class App {
  /** @type {{ shape: string, board: SudokuBoard | QueensBoard | null }} */
  #beside = { shape: "", board: null };
  #isRenderDue = false;

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.workspace = workspace;
    this.tabs = new Tabs(() => this.#changeMode());
    this.canvas = new Canvas(workspace, {
      arc: (arc) => this.revise(arc),
      variable: (variable, value) => this.openVariable(variable, value),
      rule: (rule) => openRule(this, rule).catch(report),
      blank: (point) => addVariable(this, point),
    });
    /** @type {Player} */
    this.search = new Player(
      workspace,
      () => this.searchPanel.method,
      () => this.render(),
    );
    /** @type {Player} */
    this.local = new Player(
      workspace,
      () => this.localPanel.method,
      () => this.render(),
    );
    this.practice = new Practice(this.search);
    this.searchPanel = new SearchPanel(this);
    this.localPanel = new LocalPanel(this);
    this.solvePanel = new SolvePanel(this);
    this.relations = new RelationsPanel(this);
    this.text = new TextPanel(workspace);
    this.transport = new Transport(this);
    workspace.on("draft", () => this.render());
    workspace.on("view", () => this.render());
    workspace.on("problem", () => this.#changeProblem());
    bindCommands(this);
    addEventListener("pagehide", () => this.#leave());
    addEventListener("hashchange", () => openLink(workspace).catch(report));
    keepFocus();
  }

  /** Opens what a link names, or the work that was open before, or else the given file or the first sample. */
  async start() {
    const { workspace } = this;
    const { given, fingerprint, samples } = workspace.server;
    const { work, history, place } = resumed(workspace.server);
    this.tabs.select("search");
    if (await openLink(workspace).catch(report)) return;
    if (work) await workspace.open(work, history);
    else if (given) await workspace.open(newWork(given, fingerprint));
    else await openSample(workspace, samples[0].name);
    const isOutdated = (/** @type {import("./storage.js").Work} */ it) =>
      it.isEdited &&
      it.draft.name === given?.name &&
      it.source !== null &&
      it.source !== fingerprint;
    const remarks = [
      work &&
        isOutdated(work) &&
        `${given?.name} has changed on disk. These are your edits to it as it was, and the gallery has the new file.`,
      work?.isEdited &&
        given &&
        !place &&
        !isOutdated(work) &&
        `These are your edits from last time. The gallery has ${given.name} as it is on disk.`,
      !work &&
        works().some(isOutdated) &&
        `${given?.name} has changed on disk. The gallery has your edits to it as it was.`,
      !place &&
        unreadable().length > 0 &&
        "This browser holds work that cannot be opened here; the gallery lists it.",
    ].filter(Boolean);
    if (remarks.length > 0) notify(remarks.join(" "));
    if (!place) return;
    this.searchPanel.method = place.method;
    if (place.local) this.localPanel.method = place.local.method;
    await Promise.all([
      this.search.reset(place),
      place.local && this.local.reset(place.local),
      this.tabs.select(place.tab),
    ]);
  }

  #leave() {
    const local = this.local.run
      ? { ...this.local.position, method: this.localPanel.method }
      : undefined;
    noteLeaving(this.workspace, {
      ...this.search.position,
      tab: this.tabs.current,
      method: this.searchPanel.method,
      local,
    });
    this.solvePanel.leave();
  }

  #changeMode() {
    if (this.tabs.mode !== "search") this.search.stop();
    if (this.tabs.mode !== "local") this.local.stop();
    else if (!this.local.run) this.local.reset();
    this.render();
  }

  #changeProblem() {
    const { view, errors, network } = this.workspace;
    this.search.reset();
    this.practice.restart();
    byId("sentence").style.height = "";
    this.local.stop();
    this.local.run = null;
    // Without a network, the canvas only says which panel to use, so that must be in view.
    if (!network) this.tabs.showPanel(true);
    if (errors.length > 0 && !view) this.tabs.select("text");
    else if (errors.length > 0) this.render();
    else if (!network)
      this.tabs.watch(
        this.tabs.mode === "relations" && this.relations.applies ? "relations" : "solve",
      );
    else
      this.tabs.watch(
        this.tabs.mode === "relations" && !this.relations.applies ? "search" : this.tabs.mode,
      );
    if (errors.length === 0 || !view) byId("tab-relations").hidden = !this.relations.applies;
  }

  /** @param {ArcName} arc */
  revise(arc) {
    if (this.workspace.network?.rules[arc.rule].isWish)
      return notify("A wish removes no value. The Solve panel weighs it.");
    this.tabs.watch("search");
    this.search.choose({ kind: "select", ...arc });
  }

  /**
   * @param {number} variable
   * @param {string} [value]
   */
  openVariable(variable, value) {
    if (this.tabs.mode === "relations") return this.relations.set(variable, value);
    this.search.stop();
    openVariable(this, variable, value);
  }

  /** @param {number} line */
  showLine(line) {
    this.tabs.showPanel(true);
    this.tabs.select("text");
    this.text.reveal({ message: "", line });
  }

  /** Shows the present state, once for however many changes come together. */
  render() {
    if (this.#isRenderDue) return;
    this.#isRenderDue = true;
    queueMicrotask(() => {
      this.#isRenderDue = false;
      this.#showHeader();
      this.#showMode();
    });
  }

  #showHeader() {
    const { draft, view, past, future, isKept, work, network, errors } = this.workspace;
    const description = (view?.description || view?.title || "").replace(/\s+/g, " ");
    document.title = `${draft.name} – arcwise`;
    write(byId("name"), draft.name);
    write(byId("description"), description);
    update(byId("about"), "title", description);
    const enabled = {
      undo: past.length > 0,
      redo: future.length > 0,
      "add-variable": network,
      "add-rule": network,
      tidy: network,
    };
    for (const [id, isEnabled] of Object.entries(enabled))
      update(byId(id), "aria-disabled", String(!isEnabled));
    byId("unkept").hidden = isKept || !work.isEdited;
    byId("rescue").hidden = draft.text === null;
    byId("tab-text").classList.toggle("faulty", errors.length > 0);
  }

  #showMode() {
    const { mode, current } = this.tabs;
    const { network, view } = this.workspace;
    // The server is still reading the problem.
    if (!view && this.workspace.errors.length === 0) return;
    const picture = {
      search: () => searchPicture(this.search),
      local: () => localPicture(this.local),
      solve: () => this.solvePanel.picture,
      relations: () => this.relations.picture,
    }[mode]();
    const isBare =
      mode !== "solve" && view?.isOptimised && network && !this.transport.player.run?.cursor;
    write(
      byId("sentence"),
      picture.sentence +
        (isBare && picture.sentence ? " The steps ignore wishes and the objective." : ""),
    );
    this.#fitSentence();
    this.#showStage();
    this.canvas.show(picture);
    if (this.workspace.errors.length === 0 || !view) this.#placeBoard();
    if (network) this.#beside.board?.show(network, picture);
    this.transport.show();
    this.practice.show(mode === "search");
    if (current === "search") this.searchPanel.show();
    if (current === "local") this.localPanel.show();
  }

  /** Its box grows to hold it, and does not shrink, so that the network stays still. */
  #fitSentence() {
    const sentence = byId("sentence");
    if (this.transport.player.isPlaying && this.transport.player.speed.pause < 300) return;
    if (sentence.scrollHeight > sentence.clientHeight + 2)
      sentence.style.height = `${sentence.scrollHeight}px`;
  }

  #showStage() {
    const { hasReport, showsReport, isStale } = this.solvePanel;
    const isOffered = this.tabs.mode === "solve" && hasReport;
    update(document.body, "data-stage", isOffered && showsReport ? "report" : "network");
    byId("stage-switch").toggleAttribute("hidden", !isOffered);
    update(byId("stage-switch"), "aria-pressed", String(showsReport));
    byId("report").classList.toggle("stale", isStale);
  }

  /** A board of the same shape stays, so that typing on it goes on while the problem changes. */
  #placeBoard() {
    const wanted = this.workspace.network?.board;
    const shape = JSON.stringify(
      wanted?.kind === "sudoku" ? [wanted.size, wanted.drawing] : (wanted?.columns ?? null),
    );
    if (shape === this.#beside.shape) return;
    const board = !wanted
      ? null
      : wanted.kind === "sudoku"
        ? new SudokuBoard(this, wanted.size, wanted.drawing)
        : new QueensBoard(this, wanted.columns);
    this.#beside = { shape, board };
    fill(byId("board"), ...(board?.elements ?? []));
    byId("board").hidden = !board;
  }
}

bindPreferences();
write(byId("restart"), `arcwise serve --port ${location.port || 80}`);
await new App(new Workspace(await call("start", { brief: true }))).start();
