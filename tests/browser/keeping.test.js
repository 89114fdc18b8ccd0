// Work is not lost: over a reload, between tabs, in full storage, or to what cannot be read.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as runner from "node:test";

import { Visitor, scenarios } from "./harness.js";

const scenario = scenarios(runner);
const CHAIN = "instances/chain.model";

const names = async (user) => Object.keys(await user.domains()).join(" ");
/** The text of everything stored as work, by key. */
const stored = (user) =>
  user.page.evaluate(() =>
    Object.fromEntries(Object.entries(localStorage).filter(([key]) => key.includes(".work."))),
  );
const store = (user, entries) =>
  user.page.evaluate((entries) => void Object.assign(localStorage, entries), entries);

async function reload(user) {
  await user.page.reload();
  await user.ready();
}

function agreeToDialogs(user) {
  user.page.removeAllListeners("dialog").on("dialog", (dialog) => dialog.accept());
}

scenario.served("work is stored in the documented format", CHAIN, async (user) => {
  await user.addVariable("D", "1..2");
  const [[key, text], ...others] = Object.entries(await stored(user));
  const { id, time, source, draft, ...rest } = JSON.parse(text);
  assert.deepEqual([key, others], [`arcwise.work.${id}`, []]);
  assert.deepEqual(rest, { version: 1, revision: 2, isEdited: true });
  assert.deepEqual([typeof time, typeof source], ["number", "string"]);
  const { places, ...files } = draft;
  assert.deepEqual(files, { name: "chain.model", text: await user.text(), data: {} });
  assert.deepEqual(Object.keys(places), ["variable A", "variable B", "variable C"]);
});

scenario("undo and redo go on after a reload", CHAIN, async (user) => {
  const original = await user.text();
  await user.addVariable("D", "1..2");
  await user.addVariable("E", "1..2");
  await user.press("Undo");
  await user.variable("E").waitFor({ state: "detached" });
  await reload(user);
  await reload(user);
  await user.press("Redo");
  await user.variable("E").waitFor();
  await user.press("Undo");
  await user.press("Undo");
  await user.variable("D").waitFor({ state: "detached" });
  assert.equal(await user.text(), original);
});

scenario("a reload does not swap in another tab's edits", CHAIN, async (user, rig) => {
  await user.addVariable("mine", "1..2");
  const other = new Visitor(await rig.context.newPage());
  await other.visit(rig.server.url);
  await other.variable("mine").locator(".name").click();
  await other.confirm("Delete");
  await reload(user);
  assert.equal(await names(user), "A B C mine");
  await user.addVariable("more", "1..2");
  await reload(other);
  assert.equal(await names(other), "A B C");
  assert.equal(Object.keys(await stored(user)).length, 2);
});

scenario("what is damaged or newer is listed, and never overwritten", CHAIN, async (user, rig) => {
  const [[own, text]] = Object.entries(await stored(user));
  const work = { ...JSON.parse(text), time: 4e12 };
  const broken = (id, change) => [`arcwise.work.${id}`, JSON.stringify({ ...work, id, ...change })];
  const entries = Object.fromEntries([
    [own, JSON.stringify({ ...work, version: 2 })],
    ["arcwise.work.cut", text.slice(0, 50)],
    broken("bare", { draft: undefined }),
    broken("places", { draft: { ...work.draft, places: { "variable A": "here" } } }),
  ]);
  await store(user, entries);
  await user.addVariable("D", "1..2");
  const copy = Object.keys(await stored(user)).find((key) => !(key in entries));
  entries[copy] = "{";
  await store(user, entries);
  await user.addVariable("E", "1..2");
  const other = new Visitor(await rig.context.newPage());
  await other.visit(rig.server.url);
  await other.sees("#notice", "work that cannot be opened here");
  assert.deepEqual([await names(other), other.errors], ["A B C D E", []]);
  // Work that was only opened is cleared away after a few.
  for (let count = 0; count < 6; count++) await user.press("New");
  const after = await stored(user);
  for (const key in entries) assert.equal(after[key], entries[key]);
  await user.press("Gallery…");
  assert.equal(await user.page.locator(".card", { hasText: "Damaged work" }).count(), 4);
  const [download] = await Promise.all([
    user.page.waitForEvent("download"),
    user.page.locator(".card", { hasText: "Work of a later arcwise" }).click(),
  ]);
  assert.equal(readFileSync(await download.path(), "utf8"), entries[own]);
});

scenario(
  "work that finds no room outlives a reload, and is kept once there is",
  CHAIN,
  async (user, rig) => {
    agreeToDialogs(user);
    await user.page.evaluate(() => {
      const work = { version: 1, id: "big", revision: 1, time: 1, source: null, isEdited: true };
      let text = "";
      for (let length = 1 << 23; length > 0; length >>= 1) {
        const draft = { name: "big.model", text: text + "#".repeat(length), data: {}, places: {} };
        try {
          localStorage.clear();
          localStorage.setItem("arcwise.work.big", JSON.stringify({ ...work, draft }));
          text = draft.text;
        } catch {
          localStorage.setItem(
            "arcwise.work.big",
            JSON.stringify({ ...work, draft: { ...draft, text } }),
          );
        }
      }
    });
    await user.addVariable("D", "1..2");
    await user.page.locator("#unkept").waitFor();
    await reload(user);
    assert.equal(await names(user), "A B C D");
    await user.page.locator("#unkept").waitFor();
    await user.press("Gallery…");
    await user.press("Delete big.model");
    await user.page.locator("#unkept").waitFor({ state: "hidden" });
    const other = new Visitor(await rig.context.newPage());
    await other.visit(rig.server.url);
    assert.equal(await names(other), "A B C D");
  },
);

scenario(
  "the gallery tells work of one name apart, and says where it is kept",
  null,
  async (user, { server }) => {
    for (const name of ["first", "second"]) {
      await user.press("New");
      await user.sees("#placeholder", "add a variable");
      await user.addVariable(name, "1..2");
    }
    await user.press("Gallery…");
    await user.sees("dialog .hint", `at 127.0.0.1:${server.port}.`);
    await user.page.locator(".card", { hasText: "var first in 1..2" }).click();
    await user.variable("first").waitFor();
  },
);

scenario.served(
  "without a server, the page names its port and gives up every file",
  "instances/exams.model",
  async (user, { server }) => {
    await server.stop();
    await user.tab("Solve");
    await user.press("Solve at full speed");
    await user.page.locator("#lost", { hasText: `arcwise serve --port ${server.port} ` }).waitFor();
    const saved = [];
    user.page.on("download", (download) => saved.push(download.suggestedFilename()));
    await user.press("Download the text");
    while (saved.length < 2) await user.page.waitForEvent("download");
    assert.deepEqual(saved.sort(), ["exams.json", "exams.model"]);
    // Chromium itself logs each connection that failed.
    await user.page.close();
    user.errors = user.errors.filter((text) => !/net::ERR_(CONNECTION|EMPTY_RESPONSE)/.test(text));
  },
);

scenario(
  "a text with errors is saved as it stands",
  ["two.cnf", "p cnf 2 1\n1 2 0\n"],
  async (user, { folder }) => {
    const text = "p cnf 2 1\n1 two 0\n";
    await user.tab("Text");
    await user.field("Text of the problem").fill(text);
    await user.sees("#messages", "Line 2");
    assert.equal(await user.save("Save the text", join(folder, "saved")), text);
    await user.sees("#notice", "Saved two.cnf.");
  },
);

scenario.served("a reload comes back to the last step that can be shown", CHAIN, async (user) => {
  // The server's own limit is too far away to play to.
  await user.page.route("**/api/steps", (route) => {
    const request = route.request().postDataJSON();
    return request.from < 3
      ? route.continue({ postData: { ...request, count: 3 - request.from } })
      : route.fulfill({ json: { errors: [{ message: "too many steps to show" }] } });
  });
  await reload(user);
  for (let count = 0; count < 3; count++) await user.press("Step");
  await user.at(3);
  await reload(user);
  await user.at(3);
});
