import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { senderOf } from "../../src/agents";
import { parsePayload } from "../../src/agents/payload";

const read = (payload) => ({ agent: senderOf(payload)?.name, ...senderOf(payload)?.event(payload) });
const bash = {
  hook_event_name: "PostToolUse",
  session_id: "s",
  cwd: "/repo",
  tool_name: "Bash",
  tool_input: { command: "pytest" },
};

describe("Claude Code", () => {
  test("a success means exit 0, and has both streams", () => {
    const event = read({ ...bash, tool_response: { stdout: "a", stderr: "b", persistedOutputPath: "/o" } });
    expect(event).toMatchObject({
      agent: "claude",
      kind: "shell",
      output: "a\nb",
      exitCode: 0,
      finished: true,
      outputFile: "/o",
    });
  });

  test("a failure arrives as another event", () => {
    const event = read({ ...bash, hook_event_name: "PostToolUseFailure", error: "Exit code 2\n1 error" });
    expect(event).toMatchObject({ output: "1 error", exitCode: 2, finished: true });
  });

  test.each([{ interrupted: true }, { backgroundTaskId: "b" }, { timedOutAfterMs: 5 }])(
    "%j has not finished",
    (response) => {
      expect(read({ ...bash, tool_response: response }).finished).toBe(false);
    },
  );

  test("edits name their file, unless they are only staged", () => {
    const edit = { ...bash, tool_name: "NotebookEdit", tool_input: { notebook_path: "/repo/a.ipynb" } };
    expect(read(edit)).toMatchObject({ kind: "edit", paths: ["/repo/a.ipynb"] });
    expect(read({ ...edit, tool_response: { staged: true } }).kind).toBeUndefined();
  });

  test("stop and session start", () => {
    const stop = read({ hook_event_name: "Stop", stop_hook_active: true, last_assistant_message: "Done." });
    expect(stop).toMatchObject({ kind: "stop", continued: true, lastMessage: "Done." });
    expect(read({ hook_event_name: "SessionStart", source: "compact" })).toMatchObject({
      kind: "session_start",
      resumed: true,
    });
  });
});

describe("Codex", () => {
  test("gives a string and no exit code", () => {
    expect(read({ ...bash, tool_response: "1 failed" })).toMatchObject({
      agent: "codex",
      output: "1 failed",
      exitCode: null,
    });
  });

  test("an exit code is taken from its heading, never from the output", () => {
    const heading = "Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code 3\nOutput:\n";
    expect(read({ ...bash, tool_response: `${heading}x` })).toMatchObject({ output: "x", exitCode: 3 });
    expect(read({ ...bash, tool_response: "x\nProcess exited with code 0" }).exitCode).toBeNull();
  });

  test("a patch names its files", () => {
    const command =
      "*** Begin Patch\r\n*** Update File: a b.py\r\n*** Move to: c.py\r\n+*** Add File: no\r\n*** Delete File: d.py\r\n";
    expect(read({ ...bash, tool_name: "apply_patch", tool_input: { command } }).paths).toEqual([
      "a b.py",
      "c.py",
      "d.py",
    ]);
  });
});

describe("Cursor", () => {
  const common = { cursor_version: "3", conversation_id: "c", cwd: "", workspace_roots: ["/repo"] };
  const shell = { ...common, hook_event_name: "postToolUse", tool_name: "Shell", tool_input: { command: "pytest" } };

  test("its output is JSON inside a string, and an empty cwd means the workspace", () => {
    const event = read({ ...shell, tool_output: JSON.stringify({ exitCode: 1, stdout: "x" }) });
    expect(event).toMatchObject({ agent: "cursor", cwd: "/repo", ranInCwd: false, output: "x", exitCode: 1 });
  });

  test("a time-out has not finished", () => {
    expect(read({ ...shell, hook_event_name: "postToolUseFailure", failure_type: "timeout" }).finished).toBe(false);
  });

  test("its other events", () => {
    expect(read({ ...common, hook_event_name: "afterShellExecution", command: "a", output: "b" })).toMatchObject({
      output: "b",
      exitCode: null,
    });
    expect(read({ ...common, hook_event_name: "afterFileEdit", file_path: "/repo/a" }).paths).toEqual(["/repo/a"]);
    expect(read({ ...common, hook_event_name: "stop", status: "aborted", loop_count: 1 })).toMatchObject({
      completed: false,
      continued: true,
    });
  });

  test("byte order marks before the JSON are dropped", () =>
    expect(parsePayload('\uFEFF\uFEFF{"a":1}')).toEqual({ a: 1 }));
});

test("fields of any type never throw", () => {
  const names = ["PostToolUse", "PostToolUseFailure", "Stop", "SessionStart", "afterShellExecution", "afterFileEdit"];
  const loose = "tool_input tool_response tool_output error cwd workspace_roots turn_id command source status".split(
    " ",
  );
  const payloads = fc.record(
    {
      hook_event_name: fc.constantFrom(...names),
      tool_name: fc.constantFrom("Bash", "Shell", "Write", "apply_patch"),
      ...Object.fromEntries(loose.map((field) => [field, fc.jsonValue({ maxDepth: 2 })])),
    },
    { requiredKeys: ["hook_event_name"] },
  );
  fc.assert(
    fc.property(payloads, (payload) => {
      expect(read(payload).agent).toBeString();
    }),
    { seed: 1, numRuns: 500 },
  );
});
