#!/usr/bin/env bash
# The Action's first step: puts shipmoor on the job's PATH, from a release or from the Action's own source.
set -euo pipefail
export SHIPMOOR_INSTALL_DIR="$RUNNER_TEMP/shipmoor-bin"

installer="$GITHUB_ACTION_PATH/install.sh"
if [ -n "$SHIPMOOR_INSTALL_URL" ]; then
  folder="download/v${SHIPMOOR_VERSION#v}"
  [ "$SHIPMOOR_VERSION" != latest ] || folder=latest/download
  installer="$RUNNER_TEMP/shipmoor-install.sh"
  if ! curl --fail --silent --show-error --location --retry 2 --max-time 120 --output "$installer" \
    --url "${SHIPMOOR_INSTALL_URL%/}/$folder/install.sh"; then
    printf '%s\n' "shipmoor: cannot download $folder/install.sh" "Check the release-url and version inputs." >&2
    exit 3
  fi
fi
# The PATH that later steps get, so that the installer has no advice to give.
PATH="$SHIPMOOR_INSTALL_DIR:$PATH" sh "$installer"
echo "$SHIPMOOR_INSTALL_DIR" >>"$GITHUB_PATH"
