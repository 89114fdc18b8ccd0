// What release 312a69e kept in the browser opens whole.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as runner from "node:test";

import { ROOT, Visitor, scenarios } from "./harness.js";

const scenario = scenarios(runner);
const STORED = JSON.parse(readFileSync(join(ROOT, "tests/released/localStorage.json"), "utf8"));
const [CHAIN, MAP] = Object.values(STORED).map((text) => JSON.parse(text));

/** A new tab, in a browser that holds these entries alone. */
async function comeBack(user, { context, server }, entries) {
  await user.page.evaluate((entries) => {
    localStorage.clear();
    Object.assign(localStorage, entries);
  }, entries);
  const later = new Visitor(await context.newPage());
  later.errors = user.errors;
  await later.visit(server.url);
  return later;
}

async function assertMap(user) {
  const colours = "red green blue";
  await user.variable("South").waitFor();
  assert.deepEqual(await user.domains(), {
    North: colours,
    East: colours,
    West: colours,
    South: colours,
  });
  assert.equal(await user.text(), MAP.draft.text);
  assert.equal(await user.page.locator("svg .rule").count(), 5);
  const places = await user.page.$$eval(".variable", (nodes) =>
    nodes.map((node) => node.transform.baseVal.consolidate().matrix).map(({ e, f }) => [e, f]),
  );
  assert.deepEqual(places, [
    [100, 71],
    [500, 71],
    [100, 329],
    [500, 329],
  ]);
}

scenario("main: stored work comes back, and can be taken further", null, async (first, rig) => {
  const user = await comeBack(first, rig, STORED);
  await assertMap(user);
  await user.sample("queens.model");
  await user.press("Gallery…");
  assert.equal(await user.page.locator(".card", { hasText: /Damaged|later arcwise/ }).count(), 0);
  await user.page.locator(".card", { hasText: MAP.draft.name }).click();
  await assertMap(user);
  await user.addVariable("Island", "1..2");
  await user.page.reload();
  await user.variable("Island").waitFor();
  assert.equal((await user.text()).replace(/^var Island .*\n/m, ""), MAP.draft.text);
});

scenario("stored work that was only opened comes back too", null, async (first, rig) => {
  const key = `arcwise.work.${CHAIN.id}`;
  const user = await comeBack(first, rig, { [key]: STORED[key] });
  assert.equal(await user.text(), CHAIN.draft.text);
  assert.deepEqual(await user.domains(), { A: "1 2 3 4", B: "1 2 3 4", C: "1 2 3 4" });
});
