// Serves the built site as a plain file server would: under a sub-path, with no special headers.

import { preview } from "vite";
import { projectRoot } from "./shell.ts";

export async function serveSite(
  outDir = "dist",
): Promise<{ url: string; close: () => Promise<void> }> {
  const server = await preview({
    root: projectRoot,
    configFile: false,
    base: "/some/sub-path/",
    appType: "mpa",
    build: { outDir },
    // A test maps a .test name to this server, to get an origin that is not a secure context.
    preview: { host: "127.0.0.1", port: 0, cors: false, allowedHosts: [".test"] },
  });
  const url = server.resolvedUrls?.local[0];
  if (!url) throw new Error("The site's server did not start.");
  return { url, close: () => server.close() };
}
