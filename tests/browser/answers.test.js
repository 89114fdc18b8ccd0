// Answers as tables and charts, their files, and links.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as runner from "node:test";
import { ROOT, arcwise, scenarios } from "./harness.js";
import { fragmentOf } from "./site.js";

const scenario = scenarios(runner);
const SHIFTS = [
  "shifts.model",
  "var on[{Ann, Bob}, 1..3] in {Early, Late}\non[Ann, d] != on[Bob, d] for d in 1..3\nshow plan = on\n",
];

async function solve(user) {
  await user.tab("Solve");
  await user.press("Solve at full speed");
}

async function fetched(user, name, path) {
  const [download] = await Promise.all([user.page.waitForEvent("download"), user.press(name)]);
  await download.saveAs(path);
  return path;
}

scenario(
  "main: a roster is a grid that outlives a reload, and is stale after an edit",
  SHIFTS,
  async (user) => {
    await solve(user);
    await user.page.locator("#report table").waitFor();
    await user.page.reload();
    await user.says("Found a solution");
    await user.page.locator("#report table").waitFor();
    await user.addVariable("D", "1..2");
    await user.says("stale");
    await user.page.locator("#report.stale table").waitFor();
    await user.press("Undo");
    await user.says("Found a solution");
    await user.press("Tables and charts");
    await user.page.locator(".variable").first().waitFor();
  },
);

scenario(
  "an answer's files are plans that verify accepts",
  SHIFTS,
  async (user, { path, folder }) => {
    await solve(user);
    for (const [name, file] of [
      ["CSV", "plan.csv"],
      ["Workbook", "plan.xlsx"],
    ]) {
      assert.match(arcwise("verify", path, await fetched(user, name, join(folder, file))), /^true/);
    }
    assert.match(
      readFileSync(await fetched(user, "Report", join(folder, "plan.html")), "utf8"),
      /^<!DOCTYPE/,
    );
  },
);

scenario(
  "main: a long solve shows its course, takes input, and keeps its best when stopped",
  null,
  async (user) => {
    await user.open("instances/workshop/workshop.model", "instances/workshop/workshop.xlsx");
    await user.sees("#name", "workshop.model");
    await user.ready();
    await solve(user);
    await user.says(/Solving: objective .*bound/);
    await user.page.locator("#course svg").waitFor();
    await user.press("Gallery…");
    await user.confirm("Close");
    await user.press("Stop");
    await user.says("Found a solution, of value");
    await user.page.locator("#report .gantt").first().waitFor();
  },
);

scenario("a workbook is saved beside its model as a workbook", null, async (user, { folder }) => {
  await user.sample("workshop.model");
  const saved = [];
  user.page.on("download", (download) => saved.push(download));
  await user.press("Save…");
  await user.confirm("Save as model");
  while (saved.length < 2) await user.page.waitForEvent("download");
  for (const download of saved) await download.saveAs(join(folder, download.suggestedFilename()));
  assert.equal(readFileSync(join(folder, "workshop.xlsx"), "latin1").slice(0, 2), "PK");
  const unrolled = (path) => arcwise("convert", join(path, "workshop.model"), "--to", "model");
  assert.equal(unrolled(folder), unrolled(join(ROOT, "instances/workshop")));
});

scenario(
  "a counting conflict shows its sentence",
  [
    "short.model",
    'var on[1..2, 1..5] in bool\n"cover {d}": any(on[*, d]) for d in 1..5\n"contract {n}": count(on[n, *]) <= 2 for n in 1..2',
  ],
  async (user) => {
    await solve(user);
    await user.sees("#answer", "Cover needs 5, and contract allows 4.");
  },
);

scenario("main: a link carries a model with its data", "instances/exams.model", async (user) => {
  const text = await user.text();
  await user.press("Link…");
  const link = await user.field("Link").inputValue();
  await user.confirm("Close");
  await user.sample("chain.model");
  await user.page.goto(link);
  await user.sees("#name", "exams.model");
  await user.page.locator(".variable").nth(5).waitFor();
  assert.deepEqual([await user.text(), new URL(user.page.url()).hash], [text, ""]);
  for (const [fragment, words] of [
    [new URL(link).hash.slice(0, 60), "cut short"],
    [fragmentOf({ text: "#".repeat(2e7) }), "too large"],
  ]) {
    await user.page.evaluate((fragment) => (location.hash = fragment), fragment);
    await user.sees("#notice", words);
  }
  assert.equal(await user.text(), text);
});

scenario("markup from a link or a cell stays text", null, async (user, { server }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const text = `table t from "t.csv"\nvar x[t] in 1..2\n"${markup}": prefer false\nshow \`${markup}\` = {Name: r, X: x[r]} for r in t`;
  await user.page.goto(
    server.url +
      fragmentOf({
        name: `${markup}.model`,
        text,
        data: { "t.csv": `k\n${markup}\n<script>alert(2)</script>\n` },
        places: {},
      }),
  );
  await user.sees("#name", markup);
  await solve(user);
  await user.sees("#report td", markup);
  assert.equal(await user.page.locator("img[src=x], #report script").count(), 0);
});

scenario.hosted(
  "main: the site opens and solves without its host",
  null,
  async (user, { server }) => {
    await user.page.evaluate(() => navigator.serviceWorker.ready);
    await server.stop();
    await user.page.reload();
    await user.ready();
    await user.sample("send.model");
    await solve(user);
    await user.sees("#answer", "S = 9");
  },
);
