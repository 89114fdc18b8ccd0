import assert from "node:assert/strict";
import { join } from "node:path";
import * as runner from "node:test";
import { gzipSync } from "node:zlib";

import { Visitor, arcwise, scenarios, serve } from "./harness.js";

const scenario = scenarios(runner);
const CHAIN = "instances/chain.model";
const places = (user) =>
  user.page.$$eval("[data-node]", (nodes) =>
    nodes.map((node) =>
      node
        .getAttribute("transform")
        .match(/-?[\d.]+/g)
        .map(Number),
    ),
  );

async function drag(user, node, dx, dy) {
  const { x, y, width } = await node.boundingBox();
  await user.page.mouse.move(x + width / 2, y + 10);
  await user.page.mouse.down();
  await user.page.mouse.move(x + width / 2 + dx, y + 10 + dy, { steps: 4 });
  const before = await user.page.evaluate(() => sessionStorage["arcwise.tab"]);
  await user.page.mouse.up();
  await user.until((before) => sessionStorage["arcwise.tab"] !== before, before);
  await user.page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

scenario("main: a problem is built from nothing and solved", null, async (user) => {
  await user.press("New");
  await user.sees("#placeholder", "add a variable");
  const canvas = user.page.locator("#network");
  // The driver gives Firefox two single clicks.
  if (process.env.FIREFOX) await canvas.dispatchEvent("dblclick", { clientX: 150, clientY: 210 });
  else await canvas.dblclick({ position: { x: 150, y: 120 } });
  await user.field("Domain").fill("1..3");
  await user.confirm("Add");
  await user.addVariable("B", "1, 2, 3");
  await user.addVariable("C", "1..3");
  await user.addRule("Less than", "A", "B");
  await user.addRule("Greater than", "C", "B");
  await user.fastest();
  await user.press("Auto solve");
  await user.says("Solution 1: A = 1, B = 2, C = 3");
  await user.press("Next solution");
  await user.says("1 solution in all");
  await user.tab("Solve");
  await user.press("Solve at full speed");
  await user.sees("#answer pre", /A = 1\nB = 2\nC = 3/);
  assert.match(await user.text(), /^A < B\nC > B$/m);
});

scenario(
  "the canvas and the text follow each other, through undo and redo",
  CHAIN,
  async (user) => {
    const original = await user.text();
    await user.tab("Text");
    await user.field("Text of the problem").fill(`${original}var D in {red, green}\n`);
    await user.variable("D").waitFor();
    await user.variable("B").locator(".name").click();
    await user.field("Name").fill("middle");
    await user.field("Domain").fill("2..3");
    await user.confirm("Apply");
    assert.match(await user.text(), /^A < middle\nmiddle < C$/m);
    await user.variable("C").locator(".name").click();
    await user.confirm("Delete");
    assert.deepEqual(await user.domains(), { A: "1 2 3 4", middle: "2 3", D: "red green" });
    for (let count = 0; count < 3; count++) await user.press("Undo");
    await user.variable("D").waitFor({ state: "detached" });
    assert.equal(await user.text(), original);
    await user.page.keyboard.press("Control+y");
    await user.variable("D").waitFor();
  },
);

scenario(
  "a truth table is ticked, and read back",
  ["pair.model", "var x, y in {on, off}\n"],
  async (user) => {
    await user.press("Add constraint");
    await user.field("Kind").selectOption("Truth table");
    await user.press("x");
    await user.press("y");
    await user.field("x = on, y = off").check();
    await user.confirm("Add");
    await user.page.locator(".rule").click();
    assert.equal(await user.field("x = on, y = off").isChecked(), true);
    assert.equal(await user.field("x = on, y = on").isChecked(), false);
    await user.press("Invert");
    await user.confirm("Apply");
    await user.tab("Solve");
    await user.press("Count solutions");
    await user.says("has 3 solutions");
  },
);

const KINDS = [
  "kinds.model",
  "var a, b in 1..4\nvar p, q, r in bool\nvar u, v in {cat, act, tea}\n",
];
scenario("each built-in constraint allows what its name says", KINDS, async (user) => {
  // The solutions among the variables that it names, and all their assignments.
  const cases = [
    ["Less than", "ab", 6, 16],
    ["Less than or equal", "ab", 10, 16],
    ["Greater than", "ab", 6, 16],
    ["Greater than or equal", "ab", 10, 16],
    ["Equal", "uv", 3, 9],
    ["Different", "ab", 12, 16],
    ["And", "pqr", 1, 8],
    ["Or", "pqr", 7, 8],
    ["Exactly one", "pqr", 3, 8],
    ["Implies", "pqr", 7, 8],
    ["Always true", "ab", 16, 16],
    ["Always false", "ab", 0, 16],
    ["Queens", "ab", 6, 16],
    ["Crossword", "uv", 3, 9],
  ];
  await user.tab("Solve");
  for (const [kind, names, allowed, all] of cases) {
    await user.addRule(kind, ...names);
    await user.press("Count solutions");
    await user.says(`has ${((16 * 8 * 9 * allowed) / all).toLocaleString("en")} solutions`);
    await user.press("Undo");
    await user.page.locator(".rule").waitFor({ state: "detached" });
  }
});

scenario(
  "work is saved and opened again, with its positions",
  "instances/australia.model",
  async (user, { folder }) => {
    await drag(user, user.variable("t"), -30, 40);
    await drag(user, user.page.locator(".rule").first(), 0, 25);
    const before = await places(user);
    const solutions = arcwise("count", "instances/australia.model");
    for (const [target, name] of [
      ["Save as model", "saved.model"],
      ["Save as CSPIF", "saved.xml"],
    ]) {
      await user.save(target, join(folder, name));
      assert.equal(arcwise("count", join(folder, name)), solutions);
      await user.press("New");
      await user.sees("#placeholder", "add a variable");
      await user.open(join(folder, name));
      await user.variable("t").waitFor();
      const after = await places(user);
      after
        .flat()
        .forEach((coordinate, place) =>
          assert(
            Math.abs(coordinate - before.flat()[place]) < 3,
            `${name}: ${after} is not ${before}`,
          ),
        );
    }
    for (const [target, name] of [
      ["Export rank-3", "saved.csp"],
      ["Export CNF", "saved.cnf"],
    ]) {
      await user.save(target, join(folder, name));
      assert.equal(arcwise("count", join(folder, name)), solutions);
    }
    assert.match(await user.save("Export SVG", join(folder, "saved.svg")), /^<svg .*>nsw<\/text>/s);
    await user.addRule("Different", "t", "v");
    await user.sees("#name", "saved.model");
  },
);

const SHARED = 'var A, B in 1..4\nvar C in 1..4 # the "last"\nA < B\nB < C\n';
scenario(
  "moving a variable leaves the search where it is",
  ["shared.model", SHARED],
  async (user) => {
    await user.press("Step");
    await user.at(1);
    for (const [node, name] of ["A", "B", "C"].entries()) {
      const before = (await places(user))[node];
      await drag(user, user.variable(name), 0, 40);
      await user.press("Step");
      await user.at(node + 2);
      assert((await places(user))[node][1] > before[1] + 10);
    }
    assert.equal((await user.text()).replace(/ at \(.*\)/, " at"), SHARED.replace(" #", " at #"));
  },
);

scenario("a model opens with its data, by picker or by drop", null, async (user, { write }) => {
  await user.open("instances/exams.model");
  await user.sees("#messages", "exams.json");
  await user.open("instances/exams.json");
  await user.page.locator(".variable").first().waitFor();
  const files = await user.page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(
      new File(['data most from "size.json"\r\nvar n in 1..most'], "dropped.model"),
    );
    transfer.items.add(new File(['{"most": 3}'], "size.json"));
    return transfer;
  });
  await user.page.dispatchEvent("#network", "drop", { dataTransfer: files });
  await user.variable("n").waitFor();
  assert.deepEqual(await user.domains(), { n: "1 2 3" });
  await user.open(write("packed.cnf.gz", gzipSync("p cnf 2 1\n1 -2 0\n")));
  await user.variable("x2").waitFor();
});

scenario("a syntax error is shown in its place, and mended", CHAIN, async (user) => {
  await user.tab("Text");
  await user.field("Text of the problem").fill("var A, B in 1..4\nA < Bee\n");
  await user.sees("#messages", /Line 2.*Bee/);
  await user.sees("#editor mark", /^Bee$/);
  assert.equal(await user.page.locator("#step").getAttribute("aria-disabled"), "true");
  await user.page.reload();
  await user.press("Line 2");
  await user.page.keyboard.type("B");
  await user.says("2 arcs waiting");
  assert.equal(await user.page.locator("#messages li").count(), 0);
  await user.press("Step");
  await user.says("removed 4 from A");
});

scenario.served("a reload and a lost server lose nothing", CHAIN, async (user, rig) => {
  await user.addRule("Different", "A", "C");
  await user.clickArc("⟨C, B < C⟩");
  await user.says("removed 1 from C");
  await user.page.reload();
  await user.says("removed 1 from C");
  await rig.server.stop();
  await user.clickArc("⟨B, A < B⟩");
  await user.page.locator("#lost").waitFor();
  rig.server = await serve([CHAIN], rig.server.port);
  await user.says("removed 1 from B");
  await user.page.locator("#lost").waitFor({ state: "hidden" });
  await rig.server.stop();
  await user.tab("Text");
  await user.field("Text of the problem").fill(`${await user.text()}var typed in 1..2\n`);
  await user.page.locator("#lost").waitFor();
  rig.server = await serve([CHAIN], rig.server.port);
  await user.variable("typed").waitFor();
  const other = new Visitor(await rig.context.newPage());
  await other.visit(rig.server.url);
  assert.match(await other.text(), /A != C\nvar typed/);
  // Chromium itself logs each connection that failed.
  user.errors = user.errors.filter((text) => !/net::ERR_(CONNECTION|EMPTY_RESPONSE)/.test(text));
});

scenario("two tabs keep their own edits", CHAIN, async (user, { context, server }) => {
  const other = new Visitor(await context.newPage());
  await other.visit(server.url);
  await user.addVariable("first", "1..2");
  await other.addVariable("second", "1..2");
  for (const [visitor, name] of [
    [user, "first"],
    [other, "second"],
  ]) {
    await visitor.visit(server.url);
    assert.deepEqual(Object.keys(await visitor.domains()), ["A", "B", "C", name]);
  }
});

scenario("work that the first release stored still opens", null, async (user, { server }) => {
  const draft = {
    name: "old.model",
    text: "var kept in 1..2\n",
    data: {},
    places: { "variable kept": [40, 50] },
  };
  const work = {
    version: 1,
    id: "old",
    revision: 3,
    time: 4e12,
    source: null,
    isEdited: true,
    draft,
  };
  await user.page.evaluate(
    (work) => (
      localStorage.setItem("arcwise.work.old", JSON.stringify(work)),
      sessionStorage.clear()
    ),
    work,
  );
  await user.visit(server.url);
  assert.deepEqual([await user.domains(), await places(user)], [{ kept: "1 2" }, [[40, 50]]]);
});

scenario("markup in a name stays text", CHAIN, async (user, { folder }) => {
  const name = "<img src=x onerror=alert(1)>";
  await user.addVariable(name, "1..2");
  await user.addRule("Less than", "C", name);
  await user.sees(".variable .name", name);
  await user.clickArc(`⟨${name}, C < \`${name}\`⟩`);
  await user.says(name);
  await user.variable(name).locator(".name").click();
  await user.sees("dialog h2", name);
  await user.confirm("Close");
  await user.tab("Solve");
  await user.press("Solve at full speed");
  await user.sees("#answer", name);
  assert.equal(await user.page.locator("img[src=x]").count(), 0);
  const picture = await user.save("Export SVG", join(folder, "names.svg"));
  assert(picture.includes("&lt;img src=x") && !picture.includes("<img"));
});

scenario(
  "a second Delete, pressed before the first is done, spares the rest",
  CHAIN,
  async (user) => {
    await user.variable("A").evaluate((node) => {
      const press = () =>
        node.dispatchEvent(new KeyboardEvent("keydown", { key: "Delete", bubbles: true }));
      press();
      press();
    });
    await user.variable("A").waitFor({ state: "detached" });
    // Edits take turns, so this one ends after both.
    await user.addVariable("Z", "1..2");
    assert.deepEqual(Object.keys(await user.domains()), ["B", "C", "Z"]);
  },
);
