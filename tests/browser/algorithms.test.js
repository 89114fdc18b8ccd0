// Variable elimination, clause learning and the methods with a population, step by step.

import assert from "node:assert/strict";
import * as runner from "node:test";
import { arcwise, scenarios } from "./harness.js";

const scenario = scenarios(runner);

async function follow(user, events) {
  for (const [step, { sentence }] of events.entries()) {
    await user.press("Step");
    await user.at(step + 1);
    await user.says(sentence);
  }
}
const trace = (path, algorithm) =>
  JSON.parse(arcwise("trace", path, "--algorithm", algorithm, "--json")).events;

scenario(
  "main: variable elimination shows its tables",
  "instances/chain.model",
  async (user, { path }) => {
    await user.field("Algorithm").selectOption("variable-elimination");
    await follow(user, trace(path, "variable-elimination"));
    assert.deepEqual(await user.domains(), { A: "1", B: "2", C: "3" });
    await user.field("Timeline").fill("3");
    await user.says("Eliminate A");
    assert.deepEqual(await user.page.locator("#details caption").allTextContents(), [
      "A < B",
      "the join on A",
      "t1",
    ]);
    await user.sees("#details table", /^t1B234$/);
  },
);

scenario(
  "a conflict shows its graph, its clause and the backjump",
  "instances/queens.model",
  async (user, { path }) => {
    const events = trace(path, "clause-learning");
    const first = events.findIndex(({ kind }) => kind === "conflict");
    assert(await user.page.locator("#details").isHidden());
    await user.field("Algorithm").selectOption("clause-learning");
    await follow(user, events.slice(0, first + 3));
    await user.says("Jump back");
    const [frame, conflict] = await Promise.all(
      ["#details", ".fact.conflict"].map((it) => user.page.locator(it).boundingBox()),
    );
    assert(frame.x < conflict.x && conflict.x + conflict.width < frame.x + frame.width);
    assert.equal(await user.page.locator(".fact").count(), events[first].graph.length);
    assert.equal(await user.page.locator(".fact.learned").count(), events[first + 1].clause.length);
    await user.fastest();
    await user.press("Auto solve");
    await user.says("Solution 1");
    assert.equal(await user.page.locator(".queen").count(), 8);
  },
);

for (const [algorithm, size] of [
  ["beam-search", 4],
  ["genetic", 10],
]) {
  scenario(
    `${algorithm} shows its population`,
    "instances/scheduling.model",
    async (user, { path }) => {
      await user.tab("Local search");
      await user.field("Local algorithm").selectOption(algorithm);
      await follow(user, trace(path, algorithm).slice(0, 2));
      assert.equal(await user.page.locator("#population tbody tr").count(), size);
      await user.page.reload();
      await user.at(2);
    },
  );
}
