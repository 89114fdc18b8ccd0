import assert from "node:assert/strict";
import * as runner from "node:test";

import { arcwise, scenarios } from "./harness.js";

const scenario = scenarios(runner);
const [CHAIN, SCHEDULING] = ["instances/chain.model", "instances/scheduling.model"];
const arcs = (user, state) => user.page.locator(`#network .arc.${state}`).count();

scenario(
  "stepping reaches the arc-consistent domains, and goes back to the start",
  SCHEDULING,
  async (user) => {
    const { events, domains } = JSON.parse(arcwise("trace", SCHEDULING, "--ac-only", "--json"));
    const seen = [await user.domains()];
    assert.equal(await arcs(user, "waiting"), 12);
    for (let step = 1; step <= events.length; step++) {
      await user.press("Step");
      await user.at(step);
      seen.push(await user.domains());
    }
    assert.deepEqual(
      seen.at(-1),
      Object.fromEntries(Object.entries(domains).map(([name, values]) => [name, values.join(" ")])),
    );
    assert.deepEqual(
      [await arcs(user, "consistent"), await user.page.locator("#queue li").count()],
      [12, 0],
    );
    for (let step = events.length - 1; step >= 0; step--) {
      await user.press("Back");
      await user.at(step);
      assert.deepEqual(await user.domains(), seen[step]);
    }
    assert.equal(await arcs(user, "waiting"), 12);
    await user.field("Timeline").fill("7");
    await user.at(7);
    assert.deepEqual(await user.domains(), seen[7]);
    await user.press("Reset");
    await user.fastest();
    await user.press("Auto arc consistency");
    await user.at(events.length);
    assert.deepEqual(await user.domains(), seen.at(-1));
  },
);

for (const [file, algorithm] of [
  [SCHEDULING, "arc-consistency"],
  ["instances/crossword.model", "forward-checking"],
  ["instances/verify-satisfied.csp", "backtracking"],
]) {
  scenario(`the steps of ${file} are the events of trace`, file, async (user) => {
    const { events } = JSON.parse(
      arcwise("trace", file, "--all", "--json", "--algorithm", algorithm),
    );
    await user.field("Algorithm").selectOption(algorithm);
    await user.page.locator("#step").focus();
    for (const [step, { sentence }] of events.entries()) {
      await user.page.keyboard.press("s");
      await user.until(
        (step) => document.querySelector("#timeline").valueAsNumber === step,
        step + 1,
      );
      assert.equal(await user.page.locator("#sentence").textContent(), sentence);
    }
    assert.equal(await user.page.locator("#step").getAttribute("aria-disabled"), "true");
  });
}

scenario("a fine step picks an arc, tests it, and then removes values", CHAIN, async (user) => {
  await user.press("Fine step");
  await user.says("Take the arc ⟨A, A < B⟩");
  await user.press("Fine step");
  await user.says("is inconsistent: nothing supports 4");
  assert.deepEqual([await arcs(user, "inconsistent"), (await user.domains()).A], [1, "1 2 3 4"]);
  await user.press("Fine step");
  await user.at(1);
  assert.deepEqual([await arcs(user, "consistent"), (await user.domains()).A], [1, "1 2 3"]);
  await user.variable("A").locator(".removed").click();
  await user.sees("dialog", /Why A is not 4.*since no value of B is greater/);
});

scenario("main: a domain is split by hand, and the search backtracks", CHAIN, async (user) => {
  await user.fastest();
  await user.variable("B").locator('[data-value="1"]').click();
  await user.confirm("Split");
  await user.says("Split B: try B = 1");
  await user.press("Auto arc consistency");
  await user.says("Dead end");
  await user.press("Backtrack");
  await user.says("now try B in {2, 3, 4}");
  await user.press("Auto arc consistency");
  await user.says("every arc is consistent");
  const settled = { A: "1 2", B: "2 3", C: "3 4" };
  assert.deepEqual(await user.domains(), settled);
  await user.variable("C").locator(".name").click();
  await user.confirm("Split in half");
  await user.press("Auto solve");
  await user.says("Solution 1: A = 1, B = 2, C = 3");
  const labels = await user.page.$$eval(".fork", (nodes) => nodes.map((node) => node.ariaLabel));
  assert.deepEqual(labels, ["start", "B = 1: dead end", "B ∈ {2..4}", "C = 3: solution"]);
  await user.press("B ∈ {2..4}");
  await user.says("every arc is consistent");
  assert.deepEqual(await user.domains(), settled);
});

scenario(
  "a long run stops, and its timeline goes back",
  "instances/crowded.model",
  async (user) => {
    await user.field("Algorithm").selectOption("backtracking");
    const start = await user.domains();
    await user.fastest();
    await user.press("Auto solve");
    await user.until(() => document.querySelector("#timeline").valueAsNumber > 3000);
    await user.press("Stop");
    await user.until(() => document.querySelector("#stop").ariaDisabled === "true");
    const flags = ["--algorithm", "backtracking", "--json", "--steps", "1300"];
    const { events } = JSON.parse(arcwise("trace", "instances/crowded.model", ...flags));
    await user.field("Timeline").fill("1300");
    await user.says(events.at(-1).sentence);
    await user.field("Timeline").fill("0");
    await user.at(0);
    assert.deepEqual(await user.domains(), start);
  },
);

scenario("practice says whether a prediction is right", CHAIN, async (user) => {
  await user.field("Practice").check();
  await user.press("Step");
  await user.sees("#practice", "⟨A, A < B⟩");
  await user.press("4");
  await user.press("Check");
  await user.sees("#practice", /Right\.1 of 1/);
  await user.press("Next");
  await user.press("2");
  await user.press("Check");
  await user.sees("#practice", "1 has no support, and must go; 2 has support, and stays");
  assert.equal((await user.domains()).B, "2 3 4");
});

scenario("the keyboard alone revises an arc and splits a domain", CHAIN, async (user) => {
  const type = async (...keys) => {
    for (const key of keys) await user.page.keyboard.press(key);
  };
  await user.page.locator("#zoom-in").focus();
  await type("Tab", "Tab", "ArrowLeft", "Enter");
  await user.sees("dialog h2", "Constraint B < C");
  await type("Tab", "Tab", "Enter");
  await user.says("removed 1 from C");
  await type("ArrowRight", "Enter");
  await user.sees("dialog h2", "Variable A");
  await type("Tab", "Tab", "Space", "Tab", "Tab", "Tab", "Enter");
  await user.says("Split A: try A = 2");
  await type("b");
  await user.at(1);
});

scenario("a double click on Check leaves the verdict on show", CHAIN, async (user) => {
  await user.field("Practice").check();
  await user.press("Step");
  await user.press("4");
  await user.page.getByRole("button", { name: "Check" }).evaluate((check) => {
    check.click();
    check.click();
  });
  await user.sees("#practice", /Right\.1 of 1/);
  await user.press("Next");
  await user.press("1");
  await user.press("Check");
  await user.sees("#practice", /Right\.2 of 2/);
});
