// Nothing is clipped, covered or squeezed.

import assert from "node:assert/strict";
import * as runner from "node:test";

import { scenarios } from "./harness.js";

const scenario = scenarios(runner);
const box = (user, selector) => user.page.locator(selector).first().boundingBox();

scenario(
  "a small projector has room for a board, large text and practice",
  "instances/sudoku.model",
  async (user) => {
    await user.page.setViewportSize({ width: 1024, height: 768 });
    await user.press("Large text");
    await user.field("Practice").check();
    await user.press("Step");
    await user.sees("#practice", "Which values");
    assert.equal((await box(user, "#help")).y, (await box(user, "#new")).y);
    for (const least of [250, 340]) {
      const [scene, grid, last] = await Promise.all(
        ["#scene", ".sudoku", "#board .row"].map((selector) => box(user, selector)),
      );
      assert(grid.y >= scene.y && last.y + last.height <= scene.y + scene.height);
      assert(grid.width >= least, `${grid.width}`);
      await user.press("Panel");
    }
  },
);

scenario("a hidden panel comes back when it is needed", "instances/chain.model", async (user) => {
  await user.press("Panel");
  assert.equal((await box(user, "#stage")).width, 1366);
  await user.page.locator(".rule").first().click();
  await user.page.getByRole("button", { name: "Show line" }).click();
  await user.field("Text of the problem").waitFor();
  await user.tab("Search");
  await user.press("Panel");
  await user.sample("sudoku9.csp");
  await user.press("Solve at full speed");
});

scenario(
  "long numbers leave room for what is beside them",
  ["wide.model", "var a in 1..1000000000000000\na < 10000000000000\n"],
  async (user) => {
    await user.press("Step");
    await user.at(1);
    const isClipped = await user.page.$eval("#position", (position) => {
      position.textContent = "Step 200,000 of 200,000";
      return position.scrollWidth > position.clientWidth;
    });
    assert.equal(isClipped, false);
    await user.variable("a").locator(".name").click();
    assert((await box(user, ".reasons span")).width > (await box(user, ".reasons s")).width);
  },
);

scenario("a rule without variables is not covered", null, async (user, { write }) => {
  await user.open(write("false.cnf", "p cnf 0 1\n0\n"));
  await user.until(() => document.querySelectorAll("#network [data-node]").length === 1);
  assert.equal(await user.page.locator("#placeholder").isVisible(), false);
});
