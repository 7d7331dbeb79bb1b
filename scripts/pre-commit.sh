#!/bin/sh
# Runs the shipmoor on PATH. Without one, this copy of the source compiles itself on first use.
command -v shipmoor >/dev/null && exec shipmoor "$@"
exec "$(dirname "$0")/../bin/shipmoor" "$@"
