import { parseArgs } from "node:util";
import { compile } from "./scripts/build/compile";
import { embeddedFrom, INPUT_FLAGS } from "./scripts/build/inputs";

const { values } = parseArgs({
  options: { outfile: { type: "string", default: "dist/shipmoor" }, quick: { type: "boolean" }, ...INPUT_FLAGS },
});
await compile({ outfile: values.outfile, embedded: embeddedFrom(values) });
console.error(`Wrote ${values.outfile}`);
