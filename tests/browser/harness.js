// Starts the real binary and Chromium, and gives each test a page of its own. With SITE, that folder
// takes the place of the binary's server; with FIREFOX, that program takes the place of Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium, firefox } from "playwright-core";
import { host, linkTo } from "./site.js";

export const ROOT = resolve(import.meta.dirname, "../..");
const BINARY = resolve(ROOT, process.env.ARCWISE ?? "target/release/arcwise");

export const SITE = process.env.SITE && resolve(ROOT, process.env.SITE);

export function launch() {
  // Over WebDriver BiDi, which an ordinary Firefox speaks.
  if (process.env.FIREFOX)
    return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX });
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? paths.find(existsSync);
  assert(executablePath, "Chromium is not on the PATH; set CHROMIUM to it");
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--disable-sync"],
  });
}

export function arcwise(...args) {
  try {
    return execFileSync(BINARY, args, {
      cwd: ROOT,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 1 << 28,
    });
  } catch (error) {
    if ([1, 3].includes(error.status)) return error.stdout;
    throw error;
  }
}

export async function serve(args, port = 0) {
  const child = spawn(BINARY, ["serve", ...args, "--port", port, "--no-open"], {
    cwd: ROOT,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let said = "";
  child.stderr.on("data", (text) => (said += text));
  const ended = once(child, "close");
  const [url] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    ended.then(() => assert.fail(said)),
  ]);
  return { url, port: new URL(url).port, stop: () => (child.kill(), ended) };
}

/** What a user can do and see. */
export class Visitor {
  constructor(page) {
    this.page = page;
    this.errors = [];
    page.setDefaultTimeout(20_000);
    page.on(
      "console",
      (message) =>
        ["error", "warning"].includes(message.type()) && this.errors.push(message.text()),
    );
    page.on("pageerror", (error) => this.errors.push(error.stack));
    page.on(
      "dialog",
      (dialog) => (this.errors.push(`dialog: ${dialog.message()}`), dialog.dismiss()),
    );
  }

  async visit(url) {
    await this.page.goto(url);
    await this.ready();
  }

  ready() {
    return this.until(
      () =>
        document.querySelector("#sentence").textContent ||
        !document.querySelector("#placeholder").hidden,
    );
  }

  until(condition, argument) {
    return this.page.waitForFunction(condition, argument);
  }

  /** Within the dialog, if one is open. */
  async press(name) {
    const scope = (await this.page.locator("dialog").count())
      ? this.page.locator("dialog")
      : this.page;
    await scope.getByRole("button", { name, exact: true }).click();
  }

  /** Presses a button that closes the dialog. */
  async confirm(name) {
    await this.press(name);
    await this.page.locator("dialog").waitFor({ state: "detached" });
  }

  tab(name) {
    return this.page
      .getByRole("tab", { name })
      .and(this.page.locator(`#tab-${name.split(" ")[0].toLowerCase()}`))
      .click();
  }

  field(name) {
    return this.page.getByLabel(name, { exact: true });
  }

  /** Waits for an element's text to hold a string or match a pattern. */
  async sees(selector, hasText) {
    const found = this.page.locator(selector).filter({ hasText }).first();
    await found.waitFor({ state: "attached" }).catch(async () => {
      assert.fail(
        `${selector} lacks ${hasText}: ${await this.page.locator(selector).allTextContents()}`,
      );
    });
  }

  says(text) {
    return this.sees("#sentence", text);
  }

  at(step) {
    return this.sees("#position", `Step ${step.toLocaleString("en")} of`);
  }

  variable(name) {
    return this.page.getByRole("button", { name: `Variable ${name}: ` });
  }

  /** The values that are not struck out, by variable. */
  domains() {
    return this.page.$$eval(".variable", (nodes) =>
      Object.fromEntries(
        nodes.map((node) => [
          node.querySelector("title").textContent,
          [...node.querySelectorAll(".value:not(.removed)")]
            .map((value) => value.textContent)
            .join(" "),
        ]),
      ),
    );
  }

  async clickArc(name) {
    const point = await this.page.$$eval(
      ".target",
      (paths, name) => {
        const path = paths.find((it) => it.textContent === name);
        const { x, y } = path
          .getPointAtLength(path.getTotalLength() / 2)
          .matrixTransform(path.getScreenCTM());
        return [x, y];
      },
      name,
    );
    await this.page.mouse.click(...point);
  }

  fastest() {
    return this.page.locator("#speed").press("End");
  }

  text() {
    return this.field("Text of the problem").inputValue();
  }

  async addVariable(name, domain) {
    await this.press("Add variable");
    await this.field("Name").fill(name);
    await this.field("Domain").fill(domain);
    await this.confirm("Add");
  }

  async addRule(kind, ...variables) {
    await this.press("Add constraint");
    await this.field("Kind").selectOption(kind);
    for (const name of variables) await this.press(name);
    await this.confirm("Add");
  }

  async sample(name) {
    await this.press("Gallery…");
    await this.page
      .getByRole("region", { name: "Samples" })
      .locator("strong")
      .getByText(name, { exact: true })
      .click();
    await this.page.locator("dialog").waitFor({ state: "detached" });
    await this.ready();
  }

  async open(...paths) {
    const [chooser] = await Promise.all([
      this.page.waitForEvent("filechooser"),
      this.press("Open…"),
    ]);
    await chooser.setFiles(paths.map((path) => resolve(ROOT, path)));
  }

  async save(target, path) {
    await this.press("Save…");
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.confirm(target),
    ]);
    await download.saveAs(path);
    return readFileSync(path, "utf8");
  }
}

/**
 * Gives a `scenario(title, file, body)` that declares a test. `file` is a path, the name and the text
 * of a temporary file, or `null`. The test fails on any message in the console. `scenario.served` and
 * `scenario.hosted` declare one for the server or the static site alone.
 */
export function scenarios({ test, before, after }) {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());
  const scenario = (title, file, body) =>
    test(title, { timeout: 180_000 }, async () => {
      const folder = mkdtempSync(join(tmpdir(), "arcwise-"));
      const write = (name, text) => (writeFileSync(join(folder, name), text), join(folder, name));
      const path = Array.isArray(file) ? write(...file) : file;
      const context = await browser.newContext({ viewport: { width: 1366, height: 768 } });
      const rig = {
        folder,
        write,
        path,
        context,
        server: await (SITE ? host(SITE) : serve(path ? [path] : [])),
      };
      try {
        const user = new Visitor(await context.newPage());
        await user.visit(rig.server.url + (SITE && path ? linkTo(resolve(ROOT, path)) : ""));
        await body(user, rig);
        // The site stops a search by revoking a blob, and the browser logs the failure to fetch that.
        assert.deepEqual(
          user.errors.filter((text) => !(SITE && text.includes("ERR_FILE_NOT_FOUND"))),
          [],
        );
      } finally {
        await context.close();
        await rig.server.stop();
        rmSync(folder, { recursive: true });
      }
    });
  const never = () => {};
  return Object.assign(scenario, {
    served: SITE ? never : scenario,
    hosted: SITE ? scenario : never,
  });
}
