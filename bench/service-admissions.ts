// Admissions a second on loopback, and whether the counts come out exact. Starts a service of its own.
// usage: bun bench/service-admissions.ts [ACCOUNTS]

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onExit } from "../src/core/cleanup";
import { PATHS } from "../src/licensing/protocol";
import { createDatabase, openStore } from "../src/licensing/service/database";
import { issueLicense } from "../src/licensing/service/grants";
import { addKey } from "../src/licensing/service/keys";
import { usageOf } from "../src/licensing/service/meter";
import { BINARY, median } from "./support";

const ACCOUNTS = Number(process.argv[2] ?? 1000);
const ALLOWANCE = 5;
const ASKS = ALLOWANCE + 1;
const CONNECTIONS = 32;
const deadline = AbortSignal.timeout(120_000);

const dir = mkdtempSync(join(tmpdir(), "shipmoor-bench-"));
onExit(() => rmSync(dir, { recursive: true, force: true }));
createDatabase(dir);
const store = openStore(dir);
addKey(store);

const emails = Array.from({ length: ACCOUNTS }, (_, n) => `user${n}@example.com`);
const tokens = await Promise.all(
  emails.map((email) => issueLicense(store, { email, plan: "free", days: 1, label: "" })),
);
store.db.close();

const service = Bun.spawn([BINARY, "service", "serve", "--dir", dir, "--port", "0"]);
onExit(() => service.kill("SIGKILL"));
const greeting = new TextDecoder().decode((await service.stdout.getReader().read()).value);
const url = `${greeting.match(/http:\S+/)?.[0]}${PATHS.admissions}`;

// An account's requests stand side by side, so that they race for its last check.
const queue = tokens.flatMap((token) => Array<string>(ASKS).fill(token));
const replies: { status: number; ms: number }[] = [];

async function drain(): Promise<void> {
  for (let token = queue.pop(); token; token = queue.pop()) {
    const sent = performance.now();
    const body = new URLSearchParams({ request_id: crypto.randomUUID() });
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(url, { method: "POST", body, headers, signal: deadline, proxy: false });
    await response.text();
    replies.push({ status: response.status, ms: performance.now() - sent });
  }
}

const started = performance.now();
await Promise.all(Array.from({ length: CONNECTIONS }, drain));
const seconds = (performance.now() - started) / 1000;

service.kill("SIGKILL");
await service.exited;
const afterCrash = openStore(dir);
const miscounted = emails.filter((email) => usageOf(afterCrash, { email, plan: "free" }).used !== ALLOWANCE).length;
const answered = (status: number): number => replies.filter((reply) => reply.status === status).length;
const cpuMs = Number(service.resourceUsage()?.cpuTime.total) / 1000;

console.log(`${replies.length} requests on ${CONNECTIONS} connections in ${seconds.toFixed(1)} s
admitted ${answered(200)} (${Math.round(answered(200) / seconds)} a second), refused ${answered(403)}
median ${median(replies.map(({ ms }) => ms)).toFixed(1)} ms, service CPU ${(cpuMs / replies.length).toFixed(2)} ms a request
accounts miscounted after kill -9: ${miscounted} of ${ACCOUNTS}`);
process.exit(miscounted === 0 && answered(200) === ACCOUNTS * ALLOWANCE && answered(403) === ACCOUNTS ? 0 : 1);
