#!/bin/sh
# Runs the pinned Bun, installing the project's packages first when they are missing or out of date.
set -eu
cd "$(dirname "$0")/.."
wanted=$(cksum <package.json)
if [ "$(cat node_modules/.installed 2>/dev/null)" != "$wanted" ]; then
  echo "Installing packages..." >&2
  npm install --no-save --include=dev --no-audit --no-fund --loglevel=error >&2
  # Bun's package fetches its program in an install script, which npm may be set not to run.
  node_modules/.bin/bun --version >/dev/null 2>&1 || (cd node_modules/bun && node install.js)
  rm -f node_modules/.installed
  echo "$wanted" >node_modules/.installed
fi
PATH="$PWD/node_modules/.bin:$PATH" exec node_modules/.bin/bun "$@"
