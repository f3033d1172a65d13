#!/usr/bin/env node
// The command npivgae-explorer, which serves the built page on the loopback interface.

import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { parseArgs } from "node:util";
import sirv from "sirv";

/** Fixed, because browsers partition stored workspaces by origin. */
const DEFAULT_PORT = "7341";
const USAGE = `Usage: npivgae-explorer [--port N]
Serves the page on this machine. The port is ${DEFAULT_PORT} unless given, and 0 takes any free one.`;

function exitWithError(message: string): never {
  console.error(`${message}\n${USAGE}`);
  process.exit(1);
}

function startServer(port: number): void {
  const server = createServer(
    sirv(join(import.meta.dirname, "../dist"), { etag: true, maxAge: 0 }),
  );
  server.on("error", (error) => exitWithError(error.message));
  server.listen(port, "127.0.0.1", () => {
    console.log(`npivgae is at http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  });
}

try {
  const { values } = parseArgs({
    options: {
      port: { type: "string", default: DEFAULT_PORT },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) console.log(USAGE);
  else startServer(Number(values.port));
} catch (error) {
  exitWithError((error as Error).message);
}
