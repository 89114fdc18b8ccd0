import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as runner from "node:test";

import { ROOT, Visitor, arcwise, scenarios } from "./harness.js";

const scenario = scenarios(runner);
const QUEENS = "instances/queens.model";

scenario(
  "local search shows its conflicts, and follows trace",
  "instances/australia.model",
  async (user, { path }) => {
    const flags = ["--algorithm", "tabu", "--tabu-tenure", "2", "--seed", "5", "--json"];
    const { events } = JSON.parse(arcwise("trace", path, ...flags));
    await user.tab("Local search");
    await user.field("Local algorithm").selectOption("tabu");
    await user.field("Tabu tenure").fill("2");
    await user.field("Seed").fill("5");
    await user.field("Seed").blur();
    for (const [step, { sentence, conflicts }] of events.entries()) {
      await user.press("Step");
      await user.at(step + 1);
      await user.says(sentence);
      assert.equal(await user.page.locator(".rule.lit").count(), conflicts);
    }
    await user.page
      .getByRole("img", { name: `Conflicts by step: 0 at step ${events.length}` })
      .waitFor();
  },
);

scenario("a batch compares algorithms", "instances/australia.model", async (user) => {
  await user.tab("Local search");
  await user.field("Runs of each").fill("40");
  await user.field("Simulated annealing").check();
  await user.press("Run batch");
  await user.sees("#distribution tr", "Simulated annealing40 of 40");
  await user.sees("#distribution tr", "Min-conflicts40 of 40");
  const medians = await user.page.$$eval("#distribution tbody td:last-child", (cells) =>
    cells.map((cell) => Number(cell.textContent)),
  );
  assert(medians[0] > medians[2], `a random walk takes longer than min-conflicts: ${medians}`);
  assert.equal(await user.page.locator("#distribution .plot .series").count(), 4);
});

scenario(
  "the rules that collide are lit",
  ["clash.model", "var a, b, c in 1..3\na < b\nb != c\nb < a\n"],
  async (user) => {
    await user.tab("Solve");
    await user.press("Solve at full speed");
    await user.says("2 constraints cannot hold together");
    assert.deepEqual(await user.page.locator(".rule.lit text").allTextContents(), [
      "a < b",
      "b < a",
    ]);
  },
);

const IMPLICATIONS = Array.from({ length: 1001 }, (_, at) => `-${at + 1} ${at + 2} 0\n`).join("");
scenario(
  "a conflict too long to list is counted in full",
  ["long.cnf", `p cnf 1002 1003\n1 0\n${IMPLICATIONS}-1002 0\n`],
  async (user) => {
    await user.press("Solve at full speed");
    await user.says("1,003 constraints cannot hold together");
    await user.sees("#answer", "and 3 others");
  },
);

const GOLOMB = [
  "long.model",
  readFileSync(join(ROOT, "instances/golomb.model"), "utf8").replace(/marks = \d+/, "marks = 18"),
];
scenario(
  "a long solve does not hold up another tab, and stops",
  GOLOMB,
  async (user, { context, server }) => {
    await user.tab("Solve");
    await user.press("Solve at full speed");
    const other = new Visitor(await context.newPage());
    await other.visit(server.url);
    await other.sample("send.model");
    await other.tab("Solve");
    await other.press("Solve at full speed");
    await other.sees("#answer", "S = 9");
    await user.says("Solving");
    await user.press("Stop");
    await user.says("Stopped");
  },
);

scenario(
  "a problem too large to draw says so, and is solved",
  "instances/sudoku9.csp",
  async (user) => {
    await user.sees("#placeholder", "too large to draw");
    await user.press("Solve at full speed");
    await user.says("Found a solution, and verified it");
  },
);

scenario(
  "a sudoku is typed in, and its candidates shrink",
  "instances/sudoku.model",
  async (user) => {
    const cell = (place) => user.page.getByRole("gridcell").nth(place);
    await user.press("Enter a puzzle…");
    await user.field("Puzzle").fill("1.3.\n.4.1\n2.4.\n....");
    await user.confirm("Load");
    await cell(12).click();
    await user.page.keyboard.type(".3.2");
    await user.until(() => document.querySelectorAll("#network .rule").length === 20);
    assert.equal(await cell(1).getAttribute("aria-label"), "Row 1, column 2: 1 2 3 4");
    await user.fastest();
    await user.press("Auto arc consistency");
    await user.says("every arc is consistent");
    assert.equal(
      (await user.page.locator(".sudoku b").allTextContents()).join(""),
      "1234342121434312",
    );
  },
);

scenario("a queen is tried on the board", QUEENS, async (user) => {
  await user.field("Algorithm").selectOption("forward-checking");
  await user.fastest();
  await user.page.locator(".queens g").first().click();
  await user.says("try q[1] = 1");
  await user.press("Auto arc consistency");
  await user.says("No rule is waiting");
  assert.equal(await user.page.locator(".queens .removed").count(), 21);
  await user.press("Auto solve");
  await user.says("Solution 1");
  assert.deepEqual(
    [await user.page.locator(".queen").count(), await user.page.locator(".attacked").count()],
    [8, 0],
  );
});

scenario(
  "a relation reduces as its variables are set",
  ["one.csp", "22: 1 2 3 0\n"],
  async (user) => {
    await user.tab("Relations");
    await user.press("x1");
    await user.sees(".relation tr", "x1 = 1 → R1710001000");
    await user.variable("x2").locator('[data-value="false"]').click();
    await user.says("Not yet known");
    await user.press("x3");
    await user.says("False");
    await user.press("x3 = 1");
    await user.says("True");
  },
);

scenario("no two nodes of any sample overlap, and all are in view", null, async (user) => {
  await user.press("Gallery…");
  const names = await user.page
    .getByRole("region", { name: "Samples" })
    .locator("strong")
    .allTextContents();
  await user.confirm("Close");
  assert(names.length > 20);
  for (const name of names) {
    await user.sample(name);
    await user.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    const faults = await user.page.$$eval("#network [data-node]", (nodes) => {
      const view = document.querySelector("#network").getBoundingClientRect();
      const boxes = nodes.map((node) => node.querySelector(".outline").getBoundingClientRect());
      const meet = (a, b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      const holds = (a, b) =>
        a.left <= b.left + 1 &&
        b.right <= a.right + 1 &&
        a.top <= b.top + 1 &&
        b.bottom <= a.bottom + 1;
      const isFaulty = (node, at) =>
        !holds(view, boxes[at]) ||
        !holds(boxes[at], node.getBoundingClientRect()) ||
        boxes.slice(0, at).some((box) => meet(box, boxes[at]));
      return nodes.filter(isFaulty).map((node) => node.ariaLabel);
    });
    assert.deepEqual(faults, [], name);
  }
});

scenario(
  "times are split, solved and shown in their unit",
  [
    "oven.model",
    "var a, b in 08:00..09:00\na + 40 min <= b\nminimize b, then maximize a\nshow gap = b - a\n",
  ],
  async (user) => {
    await user.variable("a").locator(".name").click();
    await user.confirm("Split in half");
    await user.says("try a in {08:00..08:29}");
    await user.tab("Solve");
    await user.press("Solve at full speed");
    await user.says("of value 08:40, then 08:00");
    await user.sees("#answer pre", "40 min");
  },
);

scenario(
  "a pasted link is drawn on the board, typed on and solved",
  "instances/sudoku.model",
  async (user) => {
    await user.press("Enter a puzzle…");
    await user
      .field("Puzzle")
      .fill(arcwise("sudoku", "convert", "instances/thermo.sudoku", "--to", "link"));
    await user.confirm("Load");
    await user.page.locator(".sudoku.drawn").waitFor();
    const solution = arcwise("sudoku", "solve", "instances/thermo.sudoku").trim();
    await user.page.getByRole("gridcell").first().click();
    await user.page.keyboard.type(solution[0]);
    await user.until(
      (digit) => document.querySelector("textarea").value.includes(`\n${digit} . `),
      solution[0],
    );
    await user.tab("Solve");
    await user.press("Solve at full speed");
    await user.says("Found a solution");
    assert.equal((await user.page.locator(".sudoku b").allTextContents()).join(""), solution);
  },
);
