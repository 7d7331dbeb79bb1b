# Each hook reads the change from git, and runs even when it only deletes files.
- id: shipmoor-scan
  name: shipmoor scan
  description: Block a commit that adds invented imports, stubs or secrets.
  entry: scripts/pre-commit.sh scan --staged
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

- id: shipmoor-test-evidence
  name: shipmoor test-evidence
  description: Block a commit that removes or guts tests.
  entry: scripts/pre-commit.sh test-evidence --staged
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

- id: shipmoor-claim-check
  name: shipmoor claim-check
  description: Before a push, prove the branch against its acceptance criteria.
  entry: scripts/pre-commit.sh claim-check --floor-only
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-push]
