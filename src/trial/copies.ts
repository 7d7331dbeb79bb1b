import { mkdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { Repository } from "../change/git";
import { codeOf, messageOf, operationalError, ShipmoorError } from "../core/errors";
import { lazy } from "../core/memo";
import { type Project, projectOf } from "../languages/project";
import type { Site } from "../runners/runner";
import { gitFolder } from "./checkout";
import { keyOf, snapshotOf } from "./contents";
import { runLine } from "./execute";
import { ignoredInputs } from "./inputs";
import { type Layout, layoutOf } from "./layout";
import { adviceOnLeftOut } from "./left-out";
import { linkNeighbours } from "./neighbours";
import { makePool } from "./pool";
import { pruneSlots, type Slot, takeSlot } from "./slots";
import { removeTree, restore, type Seal, seal, sync } from "./sync";
import type { Contents, Execution, TrialSettings } from "./trial";

/** A copy that is ready to run something in. */
export interface Copy extends Site {
  build: Execution | null;
  /** When a test file's failure comes of something that copies lack, what to do about it. */
  adviceOn(message: string, testPath: string): string | null;
}

export interface Copies {
  projectOf(contents: Contents): Project;
  /** `alone`: no other copy is in use meanwhile. */
  use<T>(contents: Contents, work: (copy: Copy) => Promise<T>, alone?: boolean): Promise<T>;
  close(): void;
}

interface Held {
  slot: Slot;
  key?: string;
  built?: { execution: Execution; seal: Seal };
}

export function openCopies(repo: Repository, settings: TrialSettings): Copies {
  const pool = makePool(Math.min(4, Math.max(2, availableParallelism())), (): Held => ({ slot: takeSlot(repo.root) }));
  const projects = new Map<string, Project>();
  const oneAtATime = pLimit(1);
  const git = lazy(() => gitFolder(repo));
  // Read once, so that every copy is given the same.
  const inputs = lazy(() => ignoredInputs(repo));
  let firstFillMs: number | undefined;

  function projectFor(contents: Contents): Project {
    const key = keyOf(contents);
    if (!projects.has(key)) projects.set(key, projectOf(snapshotOf(contents)));
    return projects.get(key) as Project;
  }

  /** Brings a copy to these contents, unless it holds them already, built. */
  async function write(held: Held, contents: Contents): Promise<void> {
    const { slot } = held;
    const { snapshot } = projectFor(contents);
    const [around, ...parts] = await Promise.all([inputs(), git(), layoutOf(snapshot)]);
    removeTree(slot.scratch);
    mkdirSync(slot.scratch);
    linkNeighbours(slot.root, snapshot);
    if (held.key === keyOf(contents) && held.built && restore(slot.root, held.built.seal)) return;
    Object.assign(held, { key: keyOf(contents), built: undefined });
    await oneAtATime(async () => {
      // Lets the tests in the last copy start, so that they run while this one is written.
      await new Promise(setImmediate);
      const started = performance.now();
      await fill(slot, merged([around.layout, ...parts]));
      firstFillMs ??= performance.now() - started;
    });
  }

  async function build(held: Held, contents: Contents): Promise<Copy> {
    const { root, cache, scratch } = held.slot;
    const project = projectFor(contents);
    const site = { root, cache, scratch, project, folder: "" };
    if (settings.buildCommand && !held.built) {
      settings.onProgress?.("building");
      const { execution } = await runLine(site, settings.buildCommand, settings.timeoutMs);
      held.built = { execution, seal: seal(root) };
    }
    const around = await inputs();
    const lacking = around.leftOut.filter(({ why }) => why === "large" || !settings.buildCommand);
    const adviceOn: Copy["adviceOn"] = (message, path) => adviceOnLeftOut(project.snapshot, lacking, message, path);
    return { ...site, build: held.built?.execution ?? null, adviceOn };
  }

  return {
    projectOf: projectFor,
    use: (contents, work, alone) =>
      pool.use({ prefer: ({ key }) => key === keyOf(contents), alone }, async (held) => {
        await write(held, contents);
        // Another copy pays for itself only once a run has lasted as long as it takes to write one.
        const timer = setTimeout(pool.grow, firstFillMs);
        try {
          return await work(await build(held, contents));
        } finally {
          clearTimeout(timer);
        }
      }),
    close() {
      const used = pool.drain();
      try {
        for (const { slot } of used) slot.release();
        if (used.length > 0) pruneSlots();
      } catch {
        // The disk may be full, or another run may be pruning the same slots. Tidying up must not cost a verdict.
      }
    },
  };
}

function merged(layouts: readonly Layout[]): Layout {
  const all: Layout = new Map();
  for (const layout of layouts) for (const [path, item] of layout) all.set(path, item);
  return all;
}

async function fill(slot: Slot, layout: Layout): Promise<void> {
  try {
    slot.ledger = await sync(slot.root, layout, slot.ledger).catch(() => {
      // The last run may have left what cannot be swept, such as a folder that cannot be read.
      removeTree(slot.root);
      return sync(slot.root, layout, new Map());
    });
  } catch (error) {
    if (error instanceof ShipmoorError) throw error;
    const fix = /^(ENOSPC|EDQUOT|EFBIG)$/.test(codeOf(error) ?? "")
      ? "Free some disk space, or set SHIPMOOR_HOME to a larger disk."
      : "Run again once the files have stopped changing.";
    throw operationalError(`cannot make a copy to run the tests in: ${messageOf(error)}`, fix);
  }
}
