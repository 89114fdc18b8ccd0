// Ways in which the page could lose work, mislead, or be hard to use.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import * as runner from "node:test";
import { scenarios, serve } from "./harness.js";

const scenario = scenarios(runner);
const CHAIN = "instances/chain.model";
const focused = (user) => user.page.evaluate(() => document.activeElement.tagName);

async function counts(user, solutions) {
  await user.tab("Solve");
  await user.press("Count solutions");
  await user.says(`has ${solutions} solution`);
}

async function steps(user, count) {
  for (let step = 0; step < count; step++) await user.press("Step");
  await user.at(count);
}

const OWN = `# Mine
var g[1..4, 1..4] in 1..4
all_different(g[i, *]) for i in 1..4
all_different(g[*, i]) for i in 1..4
all_different(g[r + a, c + b] for a in 0..1, b in 0..1) for r in {1, 3}, c in {1, 3}
`;
scenario("clues go into the user's own sudoku", ["mine.model", OWN], async (user) => {
  await user.page.getByRole("gridcell").first().click();
  await user.page.keyboard.type("121");
  await user.page.locator(".clash").nth(1).waitFor();
  await user.page.keyboard.press("Backspace");
  await user.until(
    (text) => document.querySelector("textarea").value === text,
    `${OWN}g[1,1] = 1\ng[1,2] = 2\n`,
  );
  assert.equal(await user.page.locator(".clash").count(), 0);
});

scenario("Backtrack announces a solution before it leaves it", CHAIN, async (user) => {
  await user.fastest();
  await user.variable("C").locator('[data-value="3"]').click();
  await user.confirm("Split");
  await user.press("Auto arc consistency");
  await user.says("every arc is consistent");
  await user.press("Backtrack");
  await user.says("Solution 1: A = 1, B = 2, C = 3");
});

scenario(
  "the later timeline outlives a reload, and Backtrack at a node seen before",
  CHAIN,
  async (user) => {
    await user.fastest();
    for (const number of [1, 2, 3, 4]) {
      await user.page.locator("#play").click();
      await user.says(`Solution ${number}`);
    }
    const length = await user.field("Timeline").getAttribute("max");
    await user.field("Timeline").fill("7");
    await user.says("Split");
    await user.page.reload();
    await user.sees("#position", `Step 7 of ${length}`);
    await user.press("Backtrack");
    await user.says("Backtrack to the split of A");
    await user.sees("#position", `of ${length}`);
  },
);

const EVEN = Array.from({ length: 16 }, (_, half) => 2 * half).join(", ");
scenario(
  "practice asks about no arc that only prunes bounds",
  ["bounds.model", `var T in 1..8\nvar A, B, C, D, E, F in {${EVEN}}\nT + A*B + C*D + E*F = 400\n`],
  async (user) => {
    await user.field("Practice").check();
    await user.variable("T").waitFor();
    await user.page.locator("#queue button", { hasText: "⟨T," }).click();
    await user.sees("#practice", "bounds only");
  },
);

scenario(
  "Step checks a half-given answer, and another problem has its own score",
  CHAIN,
  async (user) => {
    await user.field("Practice").check();
    for (let round = 0; round < 2; round++) {
      await user.sample("chain.model");
      await user.press("Step");
      await user.press("4");
      await user.press("Step");
      await user.sees("#practice", /Right\.1 of 1/);
    }
  },
);

scenario("keys in a menu or a field leave the search and the model alone", CHAIN, async (user) => {
  await user.addVariable("D", "1..2");
  await steps(user, 2);
  await user.field("Algorithm").focus();
  await user.page.keyboard.type("gs");
  await user.at(3);
  assert.equal(await user.field("Algorithm").inputValue(), "arc-consistency");
  await user.tab("Solve");
  await user.field("Time limit in seconds").press("Control+z");
  assert.match(await user.text(), /var D/);
});

scenario.served(
  "edits stay in view when the served file changes",
  ["m.model", "var a in 1..2\n"],
  async (user, rig) => {
    await user.addVariable("mine", "1..2");
    await rig.server.stop();
    rig.server = await serve([rig.write("m.model", "var b in 1..2\n")], rig.server.port);
    await user.page.reload();
    await user.variable("mine").waitFor();
    await user.sees("#notice", "has changed on disk");
  },
);

scenario(
  "changed data replaces the old, from a folder or as a numbered copy",
  null,
  async (user, { write, folder }) => {
    mkdirSync(join(folder, "in"));
    await user.open(
      write("m.model", 'data n from "in/items.csv"\nvar x in 1..n[1]\n'),
      write("in/items.csv", "n\n1\n"),
    );
    await user.variable("x").waitFor();
    for (const [name, most] of [
      ["items.csv", 2],
      ["items (1).csv", 3],
    ]) {
      await user.open(write(name, `n\n${most}\n`));
      await user.variable("x").locator(`[data-value="${most}"]`).waitFor();
      await user.sees("#notice", "Replaced");
    }
  },
);

scenario(
  "an edited wish stays a wish",
  ["wish.model", "var a, b in 1..2\nprefer a < b weight 3\n"],
  async (user) => {
    await user.page.locator(".rule").click();
    await user.field("Kind").selectOption("Equal");
    await user.confirm("Apply");
    assert.match(await user.text(), /^prefer a = b weight 3$/m);
  },
);

const WORDS =
  'var u, v, w in {cat, act}\n"letter 1 of u = letter 1 of w": [u, w] in [["cat", "cat"], ["act", "act"]]\n';
scenario(
  "a crossing of words follows a domain that grows",
  ["words.model", WORDS],
  async (user) => {
    await user.addRule("Crossword", "u", "v");
    await user.variable("u").locator(".name").click();
    await user.field("Domain").fill("cat, act, cow");
    await user.confirm("Apply");
    await counts(user, 3);
  },
);

scenario(
  "a batch refuses a bad parameter, and its curves keep their colours",
  CHAIN,
  async (user) => {
    await user.tab("Local search");
    await user.field("Walk probability").fill("7");
    await user.press("Run batch");
    assert.deepEqual(
      [await focused(user), await user.page.locator("#distribution tr").count()],
      ["INPUT", 0],
    );
    await user.field("Walk probability").fill("0.05");
    const looks = [];
    for (const isTicked of [true, false]) {
      await user.field("Greedy descent").setChecked(isTicked);
      await user.press("Run batch");
      await user.sees("#distribution tr", "Min-conflicts100 of 100");
      looks.push(
        await user.page.$$eval("#distribution tbody th", (rows) =>
          rows.map((row) => row.textContent + row.querySelector("path").classList),
        ),
      );
    }
    assert.deepEqual(looks[0], looks[1]);
  },
);

scenario(
  "domains are read as they were meant, and colours are made different",
  null,
  async (user) => {
    await user.press("New");
    await user.sees("#placeholder", "add a variable");
    for (const [name, domain] of [
      ["a", "1-4"],
      ["b", "1 to 4"],
      ["c", "red; green"],
      ["d", "red; green"],
    ])
      await user.addVariable(name, domain);
    assert.deepEqual(await user.domains(), {
      a: "1 2 3 4",
      b: "1 2 3 4",
      c: "red green",
      d: "red green",
    });
    await user.press("Add constraint");
    await user.press("c");
    await user.press("d");
    await user.confirm("Add");
    assert.match(await user.text(), /^c != d$/m);
  },
);

scenario(
  "a small projector shows large values, whole sentences and a timeline",
  "instances/scheduling.model",
  async (user) => {
    await user.page.setViewportSize({ width: 1024, height: 768 });
    await user.press("Large text");
    for (let step = 1; step <= 20; step++) {
      await user.press("Step");
      await user.at(step);
      assert(await user.page.$eval("#sentence", (it) => it.scrollHeight <= it.clientHeight + 2));
    }
    assert((await user.page.$eval(".value text", (it) => 14 * it.getScreenCTM().a)) >= 13);
    await user.press("Widen");
    assert((await user.field("Timeline").boundingBox()).width > 150);
  },
);

scenario("the keyboard keeps its place", CHAIN, async (user) => {
  await user.variable("C").press("Enter");
  await user.confirm("Delete");
  assert.notEqual(await focused(user), "BODY");
  await user.tab("Solve");
  await user.page.getByRole("button", { name: "Solve at full speed" }).press("Enter");
  await user.says("Found a solution");
  assert.equal(await focused(user), "BUTTON");
  await user.tab("Text");
  await user.field("Text of the problem").press("Control+Home");
  await user.page.keyboard.type("# x");
  await user.page.keyboard.press("Control+z");
  assert((await user.field("Text of the problem").evaluate((it) => it.selectionEnd)) < 4);
});

scenario(
  "Tidy clears the text of positions, and a name gets one extension",
  ["odd.model", "var a in 1..2 at (5, 9) # here\n"],
  async (user) => {
    await user.press("Tidy");
    await user.until(() => document.querySelector("textarea").value === "var a in 1..2 # here\n");
    await user.press("Save…");
    await user.field("File name").fill("odd.model");
    await user.confirm("Save as model");
    await user.sees("#notice", "Saved odd.model.");
  },
);

scenario("the gallery shows what each copy has of its own", null, async (user) => {
  for (const name of ["first", "second"]) {
    await user.sample("chain.model");
    await user.addVariable(name, "1..2");
  }
  await user.press("Gallery…");
  for (const name of ["first", "second"]) await user.sees(".card", `var ${name} in`);
});

scenario(
  "the relations of a large instance can all be reached",
  "instances/sudoku9.csp",
  async (user) => {
    await user.tab("Relations");
    await user.press("Show more (200 of 2296 shown)");
    await user.page.locator(".relation").nth(399).waitFor();
    await user.press("x1");
    await user.sees(".relation", "x1 = 1");
  },
);
