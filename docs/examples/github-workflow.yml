# Runs a Python project's tests in shards, then gates the pull request on Claim Check.
name: Claim Check

on:
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [unit, integration]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install . pytest
      - run: pytest "tests/$SHARD" --junitxml="reports/$SHARD.xml"
        env:
          SHARD: ${{ matrix.shard }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report-${{ matrix.shard }}
          path: reports/

  claim-check:
    needs: tests
    # A skipped job satisfies a required check, so this one runs when the tests fail too.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # the merge commit and its parents
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      # The tests that are bound to criteria run here, against both sides of the change.
      - run: pip install . pytest
      - uses: actions/download-artifact@v5
        with:
          pattern: report-*
          merge-multiple: true
          path: reports/
      - id: shipmoor
        uses: OWNER/shipmoor@v0.1.0 # the repository that holds your copy of shipmoor
        with:
          intent: ${{ github.event.pull_request.title }}
          reports: reports/*.xml
          upload-sarif: true
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.shipmoor.outputs.statement != '' }}
        with:
          name: claim-check-statement
          path: ${{ runner.temp }}/shipmoor.*/claim-check.vsa*.json
