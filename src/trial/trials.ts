import type { Repository } from "../change/git";
import { keyOf } from "./contents";
import { openCopies } from "./copies";
import { runLine } from "./execute";
import { runSelected } from "./selected";
import { runSuite } from "./suite";
import type { Contents, TrialSettings, Trials } from "./trial";

export function openTrials(repo: Repository, settings: TrialSettings): Trials {
  const copies = openCopies(repo, settings);
  const started = new Map<string, Promise<unknown>>();

  function once<T>(contents: Contents, what: unknown[], start: () => Promise<T>): Promise<T> {
    const key = JSON.stringify([keyOf(contents), ...what]);
    if (!started.has(key)) started.set(key, start());
    return started.get(key) as Promise<T>;
  }

  return {
    tests(request) {
      const { select, isolate = false, attempt = 0, timeoutMs } = request;
      return once(request, ["tests", select.toSorted(), isolate, attempt, timeoutMs], () =>
        runSelected(copies, settings, request),
      );
    },
    suite: (contents, attempt = 0) => once(contents, ["suite", attempt], () => runSuite(copies, settings, contents)),
    build: async (contents) =>
      settings.buildCommand ? once(contents, ["build"], () => copies.use(contents, async ({ build }) => build)) : null,
    command: (contents, line) =>
      once(contents, ["command", line], () =>
        copies.use(contents, async (copy) => (await runLine(copy, line, settings.timeoutMs)).execution),
      ),
    close: copies.close,
  };
}
