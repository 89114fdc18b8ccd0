// A plain static host for `target/site`, under a path of its own and with no special headers.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, dirname, extname, join } from "node:path";
import { deflateSync } from "node:zlib";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const PATH = "/class/week-3/";

export const fragmentOf = (draft) =>
  `#model=${deflateSync(JSON.stringify(draft)).toString("base64url")}`;

/** The fragment of a link to a file, with the data that it names. */
export function linkTo(path) {
  const text = readFileSync(path, "utf8");
  const names = [...text.matchAll(/ from "(.*?)"/g)].map(([, name]) => name);
  const data = Object.fromEntries(
    names.map((name) => [name, readFileSync(join(dirname(path), name), "utf8")]),
  );
  return fragmentOf({ name: basename(path), text, data, places: {} });
}

export async function host(folder) {
  const server = createServer(({ url }, response) => {
    const file = join(folder, url === PATH ? "index.html" : basename(url));
    if (!url.startsWith(PATH) || !existsSync(file)) return response.writeHead(404).end();
    response
      .writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" })
      .end(readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  return {
    url: `http://127.0.0.1:${port}${PATH}`,
    port,
    stop: () => (server.close(), server.closeAllConnections()),
  };
}
