// Stand-ins for the agents: each sends its maker's events to whatever commands the installed settings list.

import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BINARY, exec, makeRepo } from "../support/repo";

export const ON_PATH = { PATH: `${dirname(BINARY)}:${process.env.PATH}` };

export const testFile = (...names) =>
  `import assert from "node:assert/strict";\nimport { test } from "node:test";\nimport { slug } from "../src/slug.js";\n${names
    .map((name) => `\ntest("${name}", () => {\n  assert.equal(slug("${name}"), "${name.replace(" ", "-")}");\n});\n`)
    .join("")}`;

export const PROJECT = {
  "package.json": '{ "name": "slugs", "type": "module", "scripts": { "test": "node --test" } }\n',
  "src/slug.js": 'export function slug(title) {\n  return title.split(" ").join("-");\n}\n',
  "test/slug.test.js": testFile("two words", "other words"),
};
export const BAD = 'import { host } from "./site.js";\n\nexport const link = (path) => host + path;\n';
export const GOOD = 'export const link = (path) => "/" + path;\n';

const claudeLike = (root, marks = {}) => {
  const event = (name, fields) => ({ hook_event_name: name, session_id: "s", cwd: root, ...marks, ...fields });
  return {
    event,
    start: (source) => [event("SessionStart", { source, turn_id: undefined })],
    prompt: () => [event("UserPromptSubmit", { prompt: "Go on" })],
    stop: (text, count) => [event("Stop", { stop_hook_active: count > 0, last_assistant_message: text })],
  };
};

const DIALECTS = {
  claude(root) {
    const { event, ...common } = claudeLike(root);
    return {
      ...common,
      files: [".claude/settings.json"],
      edit: (path) => [event("PostToolUse", { tool_name: "Write", tool_input: { file_path: join(root, path) } })],
      shell: (command, stdout, code) => [
        code === 0
          ? event("PostToolUse", { tool_name: "Bash", tool_input: { command }, tool_response: { stdout, stderr: "" } })
          : event("PostToolUseFailure", {
              tool_name: "Bash",
              tool_input: { command },
              error: `Exit code 1\n${stdout}`,
            }),
      ],
    };
  },
  codex(root) {
    const { event, ...common } = claudeLike(root, { turn_id: "u", model: "m", transcript_path: null });
    const tool = (tool_name, command, tool_response) => [
      event("PostToolUse", { tool_name, tool_input: { command }, tool_response }),
    ];
    return {
      ...common,
      files: [".codex/hooks.json"],
      edit: (path) => tool("apply_patch", `*** Begin Patch\n*** Update File: ${path}\n@@\n*** End Patch\n`, "Success."),
      shell: (command, stdout) => tool("Bash", command, stdout),
    };
  },
  cursor(root) {
    const common = { conversation_id: "c", cursor_version: "3", workspace_roots: [root], cwd: "" };
    const event = (name, fields = {}) => ({ hook_event_name: name, ...common, ...fields });
    return {
      files: [".cursor/hooks.json", ".claude/settings.json"],
      start: () => [event("sessionStart")],
      prompt: () => [event("beforeSubmitPrompt", { prompt: "Go on" })],
      edit: (path) => [event("postToolUse", { tool_name: "Write", tool_input: { file_path: join(root, path) } })],
      shell: (command, stdout, exitCode) => [
        event("postToolUse", {
          tool_name: "Shell",
          tool_input: { command },
          tool_output: JSON.stringify({ exitCode, stdout }),
        }),
      ],
      stop: (text, loop_count) => [
        event("afterAgentResponse", { text }),
        event("stop", { status: "completed", loop_count }),
      ],
    };
  },
};

/** How Cursor maps its events and tools to those of Claude Code's settings. */
const IN_CLAUDE = { postToolUse: "PostToolUse", stop: "Stop", sessionStart: "SessionStart", Shell: "Bash" };

function commandsFor(root, file, { hook_event_name, tool_name }) {
  if (!existsSync(join(root, file))) return [];
  const named = (name) => (file.startsWith(".claude") && IN_CLAUDE[name]) || name;
  const items = JSON.parse(readFileSync(join(root, file), "utf8")).hooks[named(hook_event_name)] ?? [];
  return items
    .filter(({ matcher }) => !matcher || matcher.split("|").includes(named(tool_name)))
    .flatMap((item) => (item.hooks ?? [item]).map(({ command }) => command));
}

/** A repository with the hooks installed and committed, and an agent to work in it. Each step gives what was said. */
export function agentAtWork(name, { install = [name], base = {} } = {}) {
  const repo = makeRepo({ ...PROJECT, ...base });
  for (const agent of install) repo.run(["harness", "install", agent]);
  repo.commit("hooks");
  const dialect = DIALECTS[name](repo.root);
  const sh = (line, stdin = undefined) => exec(["sh", "-c", line], { cwd: repo.root, env: ON_PATH, stdin });
  const send = (events) =>
    events
      .flatMap((event) =>
        dialect.files
          .flatMap((file) => commandsFor(repo.root, file, event))
          .map((line) => sh(line, JSON.stringify(event))),
      )
      .filter(({ code, stdout, stderr }) => code !== 0 || stdout || stderr)
      .map(({ code, stdout, stderr }) => ({ ...(stdout && JSON.parse(stdout)), ...(stderr && { code, stderr }) }));
  let stops = 0;
  return {
    repo,
    dialect,
    send,
    start: (source = "startup") => send(dialect.start(source)),
    prompt() {
      stops = 0;
      return send(dialect.prompt());
    },
    edit(path, text) {
      repo.write({ [path]: text });
      return send(dialect.edit(path));
    },
    shell(line) {
      const { stdout, code } = sh(line);
      return send(dialect.shell(line, stdout, code));
    },
    stop: (text = "Done.") => send(dialect.stop(text, stops++)),
    status: () => repo.run(["harness", "status", "--json"], { env: ON_PATH }).json(),
  };
}

export const said = (replies) => JSON.stringify(replies);
