import { parseArgs } from "node:util";
import { compile } from "./scripts/build/compile";

const { values } = parseArgs({ options: { outfile: { type: "string", default: "dist/shipmoor" } } });
await compile({ outfile: values.outfile });
console.error(`Wrote ${values.outfile}`);
