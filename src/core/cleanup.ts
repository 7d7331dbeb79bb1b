const tasks = new Set<() => void>();
const SIGNAL_EXITS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };
let listening = false;

/** Runs `task` if the process ends first, by a signal or otherwise. Returns the function that withdraws it. */
export function onExit(task: () => void): () => void {
  if (!listening) {
    listening = true;
    process.on("exit", runTasks);
    for (const [signal, code] of Object.entries(SIGNAL_EXITS)) process.on(signal, () => process.exit(code));
  }
  tasks.add(task);
  return () => void tasks.delete(task);
}

/**
 * Runs a shell script once this process is gone, even by `kill -9`: a shell waits on a pipe that only we hold open.
 * Returns the function that withdraws it.
 */
export function afterDeath(script: string, argument: string): () => void {
  const watcher = Bun.spawn(["/bin/sh", "-c", `read _; ${script}`, "shipmoor-cleanup", argument], {
    cwd: "/",
    env: { PATH: process.env.PATH },
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  watcher.unref();
  return () => watcher.kill("SIGKILL");
}

function runTasks(): void {
  // Newest first: a child process dies before the folder it runs in is unlocked.
  for (const task of [...tasks].reverse()) {
    try {
      task();
    } catch {
      // One failed clean-up must not cost us the others.
    }
  }
}
