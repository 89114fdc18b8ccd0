// node screenshots.js FOLDER [FILE…]: a picture of each sample, or each file, in both themes.

import { basename, join } from "node:path";

import { Visitor, launch, serve } from "./harness.js";

const [folder, ...files] = process.argv.slice(2);
const [server, browser] = [await serve([]), await launch()];
const user = new Visitor(await browser.newPage({ viewport: { width: 1366, height: 768 } }));
await user.visit(server.url);
await user.press("Gallery…");
const samples = await user.page
  .getByRole("region", { name: "Samples" })
  .locator("strong")
  .allTextContents();
await user.confirm("Close");
for (const file of files.length > 0 ? files : samples) {
  await (samples.includes(file) ? user.sample(file) : user.open(file));
  await user.sees("#name", basename(file));
  await user.page.waitForLoadState("networkidle");
  await user.ready();
  await user.tab("Search");
  for (let count = 0; count < 5; count++) await user.page.keyboard.press("s");
  for (const theme of ["light", "dark"]) {
    await user.page.waitForTimeout(150);
    await user.page.screenshot({ path: join(folder, `${basename(file)}-${theme}.png`) });
    await user.press("Dark");
  }
}
user.errors.forEach((text) => console.error(text));
await browser.close();
await server.stop();
