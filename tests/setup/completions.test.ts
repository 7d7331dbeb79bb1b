import { expect, test } from "bun:test";
import { dirname } from "node:path";
import { BINARY, exec, scratchFolder } from "../support/repo";
import { describeWith } from "../support/toolchains";

const CASES = [
  ["cla", ["claim-check"]],
  ["claim-check app", ["approve"]],
  ["claim-check --vsa", ["--vsa-out"]],
  ["claim-check init --ki", ["--kind"]],
  ["claim-check init --vsa", []],
  ["scan src --fail-on me", ["medium"]],
  ["completions z", ["zsh"]],
];

const ASK = {
  bash: `eval "$(shipmoor completions bash)"; COMP_WORDS=(shipmoor $TYPED); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    _shipmoor; echo "\${COMPREPLY[@]}"`,
  // Outside the line editor, a stand-in has to do the matching of `compadd`.
  zsh: `eval "$(shipmoor completions zsh)"; words=(shipmoor \${=TYPED}); CURRENT=$#words
    compadd() { echo \${(M)matches:#$words[-1]*}; exit }; _bash_complete -F _shipmoor`,
  fish: `shipmoor completions fish | source; complete -C "shipmoor $TYPED" | cut -f1`,
};

for (const [shell, ask] of Object.entries(ASK)) {
  describeWith(`command -v ${shell}`, `completions in ${shell}`, () => {
    test.each(CASES)("%s", (typed, expected) => {
      const home = scratchFolder();
      const env = { TYPED: typed, HOME: home, PATH: `${dirname(BINARY)}:${process.env.PATH}` };
      const { stdout, stderr } = exec([shell, "-c", ask], { cwd: home, env });
      expect([stdout.match(/\S+/g) ?? [], stderr]).toEqual([expected, ""]);
    });
  });
}
