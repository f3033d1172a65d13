// One loopback server that is both the site's origin and the browsers' HTTP proxy.

import { createServer } from "node:http";
import { join } from "node:path";
import sirv from "sirv";
import { projectRoot } from "../../scripts/shell.ts";
import { MAIN_JOB_SETTINGS } from "../support/main-job.js";

/** Served through the proxy, so the page is on plain http and is not a secure context. */
export const INSECURE_ORIGIN = "http://classroom.test";

export const PLANETOID_DIRECTORY = join(projectRoot, "../shared/planetoid");

const STATIC_DIRECTORIES = {
  site: sirv(join(projectRoot, "dist"), { dev: true }),
  lib: sirv(join(projectRoot, "lib"), { dev: true }),
  data: sirv(PLANETOID_DIRECTORY, { dev: true }),
};

const createEmbeddingPage = (port) =>
  `<!doctype html><title>Course</title><body style="margin: 0">
  <iframe src="http://127.0.0.1:${port}/site/#${MAIN_JOB_SETTINGS}" style="width: 100vw; height: 99vh; border: 0">
  </iframe>`;

/** Serves /site/, /lib/, /data/ and /embed. It forwards nothing: other hosts get a 404. */
export async function startServer() {
  const dataRequests = [];
  const server = createServer((request, response) => {
    const { hostname, pathname } = new URL(request.url, "http://127.0.0.1");
    const [, prefix, ...segments] = pathname.split("/");
    const isOwnHost = ["127.0.0.1", new URL(INSECURE_ORIGIN).hostname].includes(hostname);
    if (isOwnHost && prefix === "embed") {
      response.writeHead(200, { "content-type": "text/html" });
      return response.end(createEmbeddingPage(server.address().port));
    }
    if (!isOwnHost || !Object.hasOwn(STATIC_DIRECTORIES, prefix)) {
      return response.writeHead(404).end();
    }
    // The second request for a data file is rate-limited.
    if (prefix === "data" && dataRequests.push(pathname) === 2) {
      return response.writeHead(429, { "retry-after": "1" }).end();
    }
    request.url = `/${segments.join("/")}`;
    STATIC_DIRECTORIES[prefix](request, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { port: server.address().port, dataRequests, close };
}
