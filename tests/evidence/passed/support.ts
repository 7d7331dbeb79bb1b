import { expect } from "bun:test";
import { exec, makeRepo } from "../../support/repo";

export const PYTHON_PROJECT = {
  ".gitignore": "__pycache__/\n.pytest_cache/\nreports/\n*.log\n",
  "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\n',
  "rates.py": 'import os\n\ndef price(kilos):\n    return kilos * int(os.environ.get("RATE", "4"))\n',
  "tests/test_rates.py":
    "from rates import price\n\ndef test_two():\n    assert price(2) == 8\n\ndef test_more():\n    assert price(3) > price(2)\n",
  "tests/test_zones.py": "from rates import price\n\ndef test_nothing():\n    assert price(0) == 0\n",
};

/** Three tests, of which `test_two` fails under RATE=5. */
export const pythonRepo = (head = {}, base = {}) => makeRepo({ ...PYTHON_PROJECT, ...base }, head);

export function eventFor(repo, command, { output, code = 0, agent = "claude", cwd = repo.root }) {
  const common = { hook_event_name: "PostToolUse", session_id: "s", cwd, tool_name: "Bash", tool_input: { command } };
  if (agent === "codex") return { ...common, turn_id: "t", tool_response: output };
  if (code === 0) return { ...common, tool_response: { stdout: output, stderr: "", interrupted: false } };
  return { ...common, hook_event_name: "PostToolUseFailure", error: `Exit code ${code}\n${output}` };
}

export function hook(repo, event, args = []) {
  const { code, stdout, stderr } = repo.run(["test-evidence", "hook", ...args], { stdin: JSON.stringify(event) });
  expect([code, stdout, stderr]).toEqual([0, "", ""]);
}

/** Really runs a line, and tells the hook of it as an agent would. */
export function agentRuns(repo, command, options = {}) {
  const { stdout, code } = exec(["bash", "-c", `exec 2>&1\n${command}`], { cwd: options.from ?? repo.root });
  hook(repo, eventFor(repo, command, { output: stdout, code, ...options }));
  return repo;
}

export const passedIn = (repo, args = [], env = {}) =>
  repo.run(["test-evidence", "--json", ...args], { env }).json().passed;

export const counts = (passed, failed = 0, skipped = 0) => ({ passed, failed, skipped });
