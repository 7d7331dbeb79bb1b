# Publishes the version in package.json when its tag is pushed. docs/install.md says how to set up the keys.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RELEASE_URL: ${{ vars.RELEASE_URL || format('{0}/{1}/releases', github.server_url, github.repository) }}
  RELEASE_PUBLIC_KEYS: ${{ vars.RELEASE_PUBLIC_KEYS }}

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  # Each binary is built on its own platform, where it can be compiled to machine code, and tried.
  build:
    strategy:
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - { target: darwin-x64, runner: macos-15-intel }
          - { target: darwin-arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Build
        run: |
          printenv RELEASE_PUBLIC_KEYS >"$RUNNER_TEMP/release.pub"
          npm run compile -- --target "$TARGET" --release-key "$RUNNER_TEMP/release.pub" --release-url "$RELEASE_URL"
      - name: Try it
        run: |
          test "$(dist/shipmoor --version)" = "shipmoor ${GITHUB_REF_NAME#v}"
          (cd "$RUNNER_TEMP" && "$GITHUB_WORKSPACE/dist/shipmoor" doctor)
          sh scripts/demo.sh
          mv dist/shipmoor "dist/shipmoor-$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: shipmoor-${{ matrix.target }}
          path: dist/shipmoor-${{ matrix.target }}

  publish:
    needs: [check, build]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/download-artifact@v5
        with:
          pattern: shipmoor-*
          merge-multiple: true
          path: dist/prebuilt
      - name: Install packages, before the key is on disk
        run: sh scripts/bun.sh --version
      - name: Pack and sign
        env:
          RELEASE_SIGNING_KEY: ${{ secrets.RELEASE_SIGNING_KEY }}
        run: |
          trap 'rm -f "$RUNNER_TEMP/release.pem"' EXIT
          (umask 077 && printenv RELEASE_SIGNING_KEY >"$RUNNER_TEMP/release.pem")
          printenv RELEASE_PUBLIC_KEYS >"$RUNNER_TEMP/release.pub"
          npm run compile -- --release dist/release --prebuilt dist/prebuilt --signing-key "$RUNNER_TEMP/release.pem" \
            --release-key "$RUNNER_TEMP/release.pub" --release-url "$RELEASE_URL"
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: |
          gh release create "$GITHUB_REF_NAME" "dist/release/download/$GITHUB_REF_NAME"/* \
            --verify-tag --generate-notes --prerelease="$PRERELEASE"
