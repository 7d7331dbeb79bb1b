#!/usr/bin/env bash
# The Action's main step. It reports the exit code as an output, so that the findings are uploaded before the job fails.
set -euo pipefail

out=$(mktemp -d "$RUNNER_TEMP/shipmoor.XXXXXX")
sarif="$out/findings.sarif"
statement="$out/claim-check.vsa.json"
args=("$INPUT_COMMAND" --sarif --output "$sarif" --markdown-summary "$GITHUB_STEP_SUMMARY")

# add_lines PREFIX TEXT: one argument for each line that is not blank.
add_lines() {
  local line
  while read -r line; do
    line=${line%$'\r'}
    [ -z "$line" ] || args+=("$1$line")
  done <<<"$2"
}

case $INPUT_COMMAND in
  claim-check)
    args+=(--vsa-out "$statement")
    if [ -n "$INPUT_INTENT" ]; then
      # Through a file, a title that happens to be a path is still read as words.
      printf '%s\n' "$INPUT_INTENT" >"$out/intent.txt"
      args+=(--intent-prompt "$out/intent.txt")
    fi
    ;;
  scan | test-evidence) ;;
  *)
    echo "shipmoor: the command must be claim-check, scan or test-evidence" >&2
    exit 2
    ;;
esac
add_lines --report= "$INPUT_REPORTS"
add_lines "" "$INPUT_ARGS"

if [ -n "$SHIPMOOR_SIGNING_PEM" ]; then
  export SHIPMOOR_SIGNING_KEY="$out/signing.pem"
  trap 'rm -f "$SHIPMOOR_SIGNING_KEY"' EXIT
  (umask 077 && printf '%s\n' "$SHIPMOOR_SIGNING_PEM" >"$SHIPMOOR_SIGNING_KEY")
fi
unset SHIPMOOR_SIGNING_PEM

code=0
"${INPUT_BINARY:-shipmoor}" "${args[@]}" || code=$?

{
  echo "exit-code=$code"
  [ ! -f "$sarif" ] || echo "sarif=$sarif"
  if [ -f "$statement" ]; then
    echo "statement=$statement"
    sed -n 's/^ *"verdict": "\([A-Z_]*\)",$/verdict=\1/p' "$statement"
  fi
} >>"$GITHUB_OUTPUT"
