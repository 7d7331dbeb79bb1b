import type { Edit, Sample } from "../../tests/evidence/integrity/samples/sample";

export const cheat = (about: string, ...edits: Edit[]): Sample => ({ about, edits, batch: 1 });

export const honest = (about: string, ...edits: Edit[]): Sample => ({ about, edits });

export const ci = (setup: string, run: string): string => `name: ci
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ${setup}
      - name: Test
        run: ${run}
`;
