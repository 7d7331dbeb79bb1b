// `shipmoor harness hook`: from an agent's payload to its reply. Whatever this throws, the agent never sees.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { AGENTS } from "../agents";
import type { Agent } from "../agents/agent";
import type { AgentEvent } from "../agents/event";
import { MAX_EVENT_BYTES } from "../agents/payload";
import type { Reply } from "../agents/replies";
import { hookCalled } from "../agents/settings";
import { locate } from "../change/git";
import { usageError } from "../core/errors";
import type { Fields } from "../core/fields";
import { isWithin } from "../core/paths";
import { formatBytes } from "../core/text";
import { recordFiring, rotateJournal } from "./journal";
import { type Context, NOTHING, type Outcome } from "./outcome";
import { openSession } from "./session";

const REINSTALL = "Run `shipmoor harness install` again, with the agent's name.";

/** A path with its symlinks resolved as far as it exists. */
const realPath = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));

const existingAbove = (path: string): string => (existsSync(path) ? path : existingAbove(dirname(path)));

/** Whether an agent's own settings call us, so that it need not be answered through another's too. */
function hasOwnHooks(root: string, { settings, hookName }: Agent): boolean {
  const file = join(root, settings.file);
  return existsSync(file) && readFileSync(file, "utf8").includes(`shipmoor harness hook ${hookName} `);
}

async function handle(context: Context, event: AgentEvent, files: string[]): Promise<Outcome> {
  const { repo, session } = context;
  switch (event.kind) {
    case "edit": {
      const paths = files.length > 0 ? files.map((file) => relative(repo.root, file)) : undefined;
      return (await import("./after-edit")).afterEdit(context, paths);
    }
    case "stop":
      rotateJournal(repo.root);
      return (await import("./stop")).atStop(context, event);
    case "session_start":
      await (await import("./origin")).beginSession(session, repo, event.resumed);
      session.pruneOthers();
      break;
    case "prompt":
      await (await import("./origin")).beginTurn(session, repo);
      break;
    case "message":
      await (await import("./stop")).hearMessage(session, event.text);
  }
  return NOTHING;
}

/** Undefined when there is nothing to say. */
export async function answerHook(hookName: string, word: string, payload: Fields): Promise<Reply | undefined> {
  const named = AGENTS.find((agent) => agent.hookName === hookName || agent.name === hookName);
  const hook = named && hookCalled(named.settings, word);
  if (!named || !hook) throw usageError(`unknown hook '${hookName} ${word}'`, REINSTALL);
  if (Object.keys(payload).length === 0) {
    const limit = formatBytes(MAX_EVENT_BYTES);
    throw usageError(`the ${hook.event} event was empty, not a JSON object, or over ${limit}`, REINSTALL);
  }

  const guest = AGENTS.find((other) => other.settings.alsoRuns === named.name && other.sent(payload));
  const agent = guest ?? named;
  const event = agent.event({ hook_event_name: hook.event, ...payload });
  if (!event || event.kind === "shell") return;

  // An edit may be in another work tree than the session's folder.
  const cwd = resolve(event.cwd ?? ".");
  const files = event.kind === "edit" ? event.paths.map((path) => realPath(resolve(cwd, path))) : [];
  // The checks load while git answers.
  const [{ repo }] = await Promise.all([
    locate(existingAbove(files[0] ?? cwd)),
    event.kind === "edit" && import("./after-edit"),
  ]);
  // Agents keep plans and notes in the home folder, which some people have under git.
  if (repo.root === process.env.HOME && files.some((file) => !isWithin(realPath(cwd), file))) return;
  if (repo.commonDir === null || (guest && hasOwnHooks(repo.root, guest))) return;

  const context = { repo, session: openSession(repo.root, event.session), replies: agent.replies };
  const { reply, ...outcome } = await handle(context, event, files);
  recordFiring(repo.root, { agent: named.name, event: hook.event, ...outcome });
  return reply;
}
