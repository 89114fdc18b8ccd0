// node latency.js FILE: the time from a press of Step or Back until the page has been painted.

import { Visitor, launch, serve } from "./harness.js";

const STEPS = 300;
const [server, browser] = [await serve(process.argv.slice(2)), await launch()];
const user = new Visitor(await browser.newPage({ viewport: { width: 1366, height: 768 } }));
await user.visit(server.url);
// The browser's own measure runs from the input to the frame on screen. It leaves out those under 16 ms.
await user.page.evaluate(() => {
  window.durations = [];
  const note = (list) =>
    window.durations.push(...list.getEntriesByName("click").map(({ duration }) => duration));
  new PerformanceObserver(note).observe({ type: "event", durationThreshold: 16 });
});
for (const id of ["step", "back"]) {
  const { x, y } = await user.page.locator(`#${id}`).boundingBox();
  for (let count = 0; count < STEPS; count++) {
    await user.page.mouse.click(x + 5, y + 5);
    await user.page.waitForTimeout(100);
  }
  await user.at(id === "step" ? STEPS : 0);
  const slow = await user.page.evaluate(() => window.durations.splice(0));
  const all = [...Array(STEPS - slow.length).fill(16), ...slow].sort((a, b) => a - b);
  console.log(
    JSON.stringify({
      button: id,
      median: all[STEPS / 2],
      p95: all[STEPS * 0.95],
      most: all.at(-1),
    }),
  );
}
await browser.close();
await server.stop();
