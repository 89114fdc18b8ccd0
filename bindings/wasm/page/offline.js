// A service worker that keeps the site's files, so that it opens without a network.

const scope = /** @type {any} */ (globalThis);
/** `make site` fills in both. Sites on one host share their caches, so the path is part of the name. */
const [PREFIX, VERSION, FILES] = [`arcwise ${scope.registration.scope} `, "<version>", "<files>"];

async function install() {
  const cache = await caches.open(PREFIX + VERSION);
  await cache.addAll(
    ["./", ...FILES.split(" ")].map((name) => new Request(name, { cache: "no-cache" })),
  );
}

async function dropOlder() {
  const older = (await caches.keys()).filter(
    (name) => name.startsWith(PREFIX) && name !== PREFIX + VERSION,
  );
  await Promise.all(older.map((name) => caches.delete(name)));
}

/** @param {Request} request */
async function respond(request) {
  return (
    (await caches.match(request, { cacheName: PREFIX + VERSION, ignoreSearch: true })) ??
    fetch(request)
  );
}

scope.oninstall = (/** @type {any} */ event) => event.waitUntil(install());
scope.onactivate = (/** @type {any} */ event) => event.waitUntil(dropOlder());
scope.onfetch = (/** @type {any} */ event) => event.respondWith(respond(event.request));
