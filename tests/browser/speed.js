// node speed.js SITE: the static site's size, its first answer, and its searches beside one native thread.

import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { ROOT, Visitor, launch } from "./harness.js";
import { fragmentOf, host } from "./site.js";

const folder = process.argv[2];
const [site, browser] = [await host(folder), await launch()];
const sizes = readdirSync(folder).map((name) => gzipSync(readFileSync(join(folder, name))).length);
console.log(`It takes ${(sizes.reduce((a, b) => a + b) / 1e6).toFixed(2)} MB with gzip.`);

/** Seconds from opening the page, and from the press, until the answer. */
async function ask(fragment, button, sentence) {
  const user = new Visitor(await browser.newPage());
  const opened = performance.now();
  await user.visit(site.url + fragment);
  await user.tab("Solve");
  const pressed = performance.now();
  await user.press(button);
  await user.says(sentence);
  const times = [opened, pressed].map((start) => (performance.now() - start) / 1000);
  await user.page.close();
  return times;
}

const [first] = await ask("#sample=jobshop.model", "Solve at full speed", "Found a best");
console.log(`The job shop sample is solved ${first.toFixed(2)} s after opening.\n`);
console.log(
  "| search | in the page (s) | with `-j 1` (s) | share of its speed |\n|---|---|---|---|",
);
for (const [name, size, command] of [
  ["queens.model", 13, "count"],
  ["golomb.model", 10, "solve"],
]) {
  const sample = readFileSync(join(ROOT, "instances", name), "utf8");
  const text = sample.replace(/^(let \w+ = )\d+/m, `$1${size}`);
  const [button, sentence] =
    command === "count"
      ? ["Count solutions", "The problem has"]
      : ["Solve at full speed", "Found a best"];
  const [, page] = await ask(fragmentOf({ name, text, data: {}, places: {} }), button, sentence);
  const start = performance.now();
  spawnSync(process.env.ARCWISE, [command, "-", "--from", "model", "-j", "1"], { input: text });
  const native = (performance.now() - start) / 1000;
  const figures = [page, native, native / page].map((it) => it.toFixed(2));
  console.log(`| \`${command}\` ${name} at ${size} | ${figures.join(" | ")} |`);
}
await browser.close();
site.stop();
