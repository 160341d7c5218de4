// Records what a release promises its users, for the tests in test/release to hold later code to.
//   node scripts/surface/record.mjs BUILT_CHECKOUT > test/release/surfaces/COMMIT.tsv
import { resolve } from "node:path";
import { readDeclaredSurface } from "./declared.mjs";
import { formatFacts } from "./facts.mjs";
import { readWrittenSurface } from "./written.mjs";

if (process.argv.length !== 3) {
  console.error("Usage: node scripts/surface/record.mjs BUILT_CHECKOUT");
  process.exit(2);
}
const root = resolve(process.argv[2]);
const sections = { ...(await readDeclaredSurface(root)), ...readWrittenSurface(root) };
process.stdout.write(formatFacts(sections));
