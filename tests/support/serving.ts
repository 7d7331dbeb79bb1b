import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";

/** Like `exec`, but this process stays free to answer the command's requests. `env` is the whole environment. */
export async function execServing([program, ...args], options) {
  const child = spawn(program, args, { env: process.env, stdio: ["ignore", "pipe", "pipe"], ...options });
  const exited = new Promise((resolve, reject) => child.on("close", resolve).on("error", reject));
  const [code, stdout, stderr] = await Promise.all([exited, text(child.stdout), text(child.stderr)]);
  return { code, stdout, stderr };
}

/** A server on loopback that does not keep the test run alive. */
export function serve(fetch) {
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, idleTimeout: 0, fetch });
  server.unref();
  return server.url.origin;
}
