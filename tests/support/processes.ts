/** Whether a process is still alive, after a moment for a signal to land. A zombie is not. */
export async function isRunning(pid) {
  for (let tries = 0; tries < 50; tries++) {
    const state = Bun.spawnSync(["ps", "-o", "stat=", "-p", String(pid)]).stdout.toString();
    if (!/^\s*[^Z\s]/.test(state)) return false;
    await Bun.sleep(100);
  }
  return true;
}
