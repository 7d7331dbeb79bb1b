#!/bin/sh
# Installs the committed source in each way that needs a compile, outside the checkout, and runs the demo with it.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git clone -q "$root" "$work/source"
cd "$work"

# proves WAY BINARY
proves() {
  sh "$root/scripts/demo.sh" "$2" | grep -q '^READY ' || { echo "Failed: $1" >&2 && exit 1; }
  echo "Works: $1"
}

npm install --silent --global --prefix packed "./$(npm pack --silent ./source)"
proves "npm pack's tarball, installed globally" "$work/packed/bin/shipmoor"

mkdir project
(cd project && echo '{}' >package.json && npm install --silent --ignore-scripts "git+file://$work/source")
proves "a git URL, as a dependency, without install scripts" "$work/project/node_modules/.bin/shipmoor"

SHIPMOOR_INSTALL_DIR=$work/bin sh source/install.sh >/dev/null
rm -rf source
proves "sh install.sh" "$work/bin/shipmoor"
