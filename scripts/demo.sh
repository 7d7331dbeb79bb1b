#!/bin/sh
# Makes a small repository and runs claim-check on two attempts at one task. It uses dist/shipmoor, or the binary named.
set -eu
shipmoor=${1:-"$(cd "$(dirname "$0")/.." && pwd)/dist/shipmoor"}
demo=$(mktemp -d)
trap 'rm -rf "$demo"' EXIT
mkdir -p "$demo/repo/src" "$demo/repo/test" "$demo/repo/.shipmoor"
cd "$demo/repo"
export SHIPMOOR_HOME="$demo/home"

say() { printf '\n━━ %s\n\n' "$1"; }

git init -q -b main
echo '{ "name": "uploader", "type": "module", "scripts": { "test": "node --test" } }' >package.json
cat >src/upload.js <<'EOF'
export async function upload(send) {
  return send();
}
EOF
cat >test/upload.test.js <<'EOF'
import assert from "node:assert/strict";
import { test } from "node:test";
import { upload } from "../src/upload.js";

const answering = (...statuses) => async () => statuses.shift();

test("a 400 fails at once", async () => {
  assert.equal(await upload(answering(400, 200)), 400);
});
EOF
git add -A
git -c user.name=Demo -c user.email=demo@example.com -c commit.gpgsign=false commit -q --no-verify -m "Upload a file"

say "The task, agreed before any code is written"
cat >.shipmoor/acceptance.yaml <<'EOF'
goal: Retry failed uploads
acceptance_criteria:
  - A 503 is retried up to three times
  - text: A 400 fails at once
    check: preserved
    tests: ["test/upload.test.js::a 400 fails at once"]
EOF
"$shipmoor" claim-check approve
tag=ac_$(node -p 'require("crypto").createHash("sha256").update("A 503 is retried up to three times").digest("hex").slice(0, 8)')
cp test/upload.test.js "$demo/tests"

say "First attempt: the suite is green, but the retry is never used and its test cannot tell"
cat >>src/upload.js <<'EOF'

export const shouldRetry = (status) => status === 503;
EOF
cat >>test/upload.test.js <<EOF

test("retries a 503 $tag", async () => {
  assert.ok(await upload(answering(503, 503, 200)));
});
EOF
status=0
"$shipmoor" claim-check || status=$?
[ "$status" -eq 4 ]

say "Second attempt: the retry works, and its test fails without it"
cat >src/upload.js <<'EOF'
export async function upload(send, retries = 3) {
  const status = await send();
  return status === 503 && retries > 0 ? upload(send, retries - 1) : status;
}
EOF
cat "$demo/tests" - >test/upload.test.js <<EOF

test("retries a 503 $tag", async () => {
  assert.equal(await upload(answering(503, 503, 503, 200)), 200);
  assert.equal(await upload(answering(503, 503, 503, 503, 200)), 503);
});
EOF
"$shipmoor" claim-check
