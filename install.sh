#!/bin/sh
# Installs shipmoor for the current user: from a release, or from source when run in a checkout.
#
#   SHIPMOOR_INSTALL_DIR  where the binary goes (default: ~/.shipmoor/bin)
#   SHIPMOOR_VERSION      the version to install (default: the newest)
#   SHIPMOOR_INSTALL_URL  where releases are served (default: where this copy was published)
#
# All of it is one block, which the shell does not start until it has read the end: a cut download runs nothing.
{
  set -eu

  # The build fills these two in for a release's copy. The keys are ECDSA P-256, as base64 SPKI.
  RELEASE_URL=''
  RELEASE_KEYS=''

  fail() {
    printf 'shipmoor: %s\n%s\n' "$1" "$2" >&2
    exit 1
  }

  has() { command -v "$1" >/dev/null 2>&1; }

  need() { has "$1" || fail "$1 is not on PATH" "Install it, and run this again."; }

  platform() {
    case $(uname -s) in
      Linux) os=linux ;;
      Darwin) os=darwin ;;
      *) fail "there is no build for $(uname -s)" "shipmoor runs on Linux and macOS. On Windows, use WSL." ;;
    esac
    case $(uname -m) in
      x86_64 | amd64) cpu=x64 ;;
      aarch64 | arm64) cpu=arm64 ;;
      *) fail "there is no build for $(uname -m)" "shipmoor runs on x64 and arm64." ;;
    esac
    # A shell under Rosetta names the processor that it emulates.
    if [ $os = darwin ] && [ "$(sysctl -n sysctl.proc_translated 2>/dev/null)" = 1 ]; then cpu=arm64; fi
    echo "$os-$cpu"
  }

  # download URL FILE
  download() {
    if has curl; then
      curl --fail --silent --show-error --location --connect-timeout 30 --speed-time 60 --output "$2" --url "$1"
    else
      has wget || fail "neither curl nor wget is on PATH" "Install one, and run this again."
      wget -q -T 60 -t 1 -O "$2" -- "$1"
    fi || fail "cannot download $1" "Nothing was changed. Check the version, the network, SHIPMOOR_INSTALL_URL and the free disk space."
  }

  checksums_are_signed() {
    for key in $RELEASE_KEYS; do
      printf '%s' "$key" | openssl base64 -d -A >"$work/key.der"
      [ -s "$work/key.der" ] || fail "cannot write to $destination" "Nothing was changed. Check the free disk space."
      if openssl dgst -sha256 -keyform DER -verify "$work/key.der" \
        -signature "$work/checksums.txt.sig" "$work/checksums.txt" >/dev/null 2>&1; then
        return 0
      fi
    done
    return 1
  }

  # find_archive PATTERN: sets archive and checksum from the line of the checksums that matches.
  find_archive() {
    while read -r checksum archive; do
      # shellcheck disable=SC2254
      case $archive in $1) return 0 ;; esac
    done <"$work/checksums.txt"
    return 1
  }

  from_release() {
    [ -n "$RELEASE_KEYS" ] || fail "this copy of install.sh has no key to verify a release with" \
      "Use the copy that is published with the release. To build a checkout, run it there without SHIPMOOR_INSTALL_URL."
    url=${SHIPMOOR_INSTALL_URL:-$RELEASE_URL}
    [ -n "$url" ] || fail "this copy of install.sh does not know where releases are served" "Set SHIPMOOR_INSTALL_URL."
    url=${url%/}
    need openssl
    need tar
    target=$(platform)

    version=${SHIPMOOR_VERSION:-latest}
    case $version in
      latest) version='*' folder=latest/download ;;
      *[!0-9A-Za-z._-]*) fail "not a version: $version" "Give one such as 1.2.3." ;;
      *) version=${version#v} folder=download/v${version#v} ;;
    esac
    download "$url/$folder/checksums.txt" "$work/checksums.txt"
    download "$url/$folder/checksums.txt.sig" "$work/checksums.txt.sig"
    checksums_are_signed || fail "the release is not signed with a key that this installer trusts" \
      "Nothing was changed. Check SHIPMOOR_INSTALL_URL."
    find_archive "shipmoor-$version-$target.tar.gz" ||
      fail "the release has no build of ${SHIPMOOR_VERSION:-shipmoor} for $target" "Choose another version, or build from source."

    version=${archive#shipmoor-}
    download "$url/download/v${version%"-$target.tar.gz"}/$archive" "$work/archive"
    actual=$(openssl dgst -sha256 <"$work/archive")
    [ "${actual##* }" = "$checksum" ] || fail "$archive does not match its checksum" "Nothing was changed. Try again."
    (cd "$work" && tar -xzof archive shipmoor) || fail "cannot unpack $archive" "Check the free disk space."
  }

  # from_source CHECKOUT
  from_source() {
    [ "${SHIPMOOR_VERSION:-latest}" = latest ] || fail "a checkout builds only its own version, not $SHIPMOOR_VERSION" \
      "Check that version out, or use a release's install.sh."
    need node
    need npm
    echo "Building shipmoor from source..." >&2
    sh "$1/scripts/bun.sh" build.ts --outfile "$work/shipmoor" </dev/null 2>"$work/log" || {
      cat "$work/log" >&2
      fail "the build failed" "Nothing was changed."
    }
  }

  # Removes what an installer that was killed left in the destination.
  clear_abandoned() {
    for left in "$destination"/.shipmoor-install.*.*; do
      owner=${left%.*}
      kill -0 "${owner##*.}" 2>/dev/null || rm -rf "$left" 2>/dev/null || true
    done
  }

  [ $# -eq 0 ] || fail "install.sh takes no arguments" \
    "Set SHIPMOOR_INSTALL_DIR, SHIPMOOR_VERSION or SHIPMOOR_INSTALL_URL instead."
  [ -n "${SHIPMOOR_INSTALL_DIR:-${HOME:-}}" ] || fail "HOME is not set" "Set SHIPMOOR_INSTALL_DIR."
  destination=${SHIPMOOR_INSTALL_DIR:-$HOME/.shipmoor/bin}
  clear_abandoned
  # Beside its destination, the binary can be moved into place in one step, and /tmp may forbid running it.
  if ! { mkdir -p "$destination" && work=$(mktemp -d "$destination/.shipmoor-install.$$.XXXXXX"); }; then
    fail "cannot write to $destination" "Set SHIPMOOR_INSTALL_DIR to a folder of your own."
  fi
  destination=$(CDPATH='' cd -- "$destination" && pwd)
  work=$destination/${work##*/}
  trap 'rm -rf "$work"' EXIT
  trap 'exit 130' HUP INT TERM
  [ ! -d "$destination/shipmoor" ] || fail "$destination/shipmoor is a folder" "Set SHIPMOOR_INSTALL_DIR to another place."

  # A release's copy never builds, so piping it to sh cannot run the code of whatever folder it is piped in.
  here=$(dirname -- "$0")
  if [ -z "$RELEASE_KEYS${SHIPMOOR_INSTALL_URL:-}" ] && [ -f "$0" ] && [ "${0##*/}" = install.sh ] && [ -f "$here/build.ts" ]; then
    from_source "$here"
  else
    from_release
  fi

  chmod 755 "$work/shipmoor"
  installed=$("$work/shipmoor" --version </dev/null) ||
    fail "the new binary does not run here" "Nothing was changed. It needs a folder that is not mounted noexec and, on Linux, glibc, which Alpine lacks."
  mv -f "$work/shipmoor" "$destination/shipmoor"

  printf 'Installed %s at %s\n' "$installed" "$destination/shipmoor"
  # By what the name leads to, since an older copy may come first.
  if [ "$(command -v shipmoor)" != "$destination/shipmoor" ]; then
    printf '%s\n  %s\n' "Put it first on PATH, here and in your shell's profile:" "export PATH=\"$destination:\$PATH\""
  fi
  echo "Next, in a repository: shipmoor doctor"
}
