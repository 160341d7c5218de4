import type { Closing } from "../types.ts";
import { BUILDERS } from "./builders.ts";
import { cargoBuild, cargoTest, nextest } from "./cargo.ts";
import { dotnetBuild, dotnetTest } from "./dotnet.ts";
import { goTest } from "./go.ts";
import { goFaults } from "./go-faults.ts";
import { bun, jest, mocha, nodeTest, noTests, vitest } from "./javascript.ts";
import { gradle, maven } from "./jvm.ts";
import { removeColours, removePrefix, splitOutput } from "./lines.ts";
import { LINTERS } from "./linters.ts";
import { playwright } from "./playwright.ts";
import { pytest, unittest } from "./python.ts";
import type { ClosingReader } from "./reader.ts";
import { rspec } from "./ruby.ts";

const READERS: ClosingReader[] = [
  pytest,
  unittest,
  jest,
  vitest,
  mocha,
  nodeTest,
  bun,
  playwright,
  noTests,
  goTest,
  goFaults,
  cargoTest,
  nextest,
  cargoBuild,
  maven,
  gradle,
  dotnetTest,
  dotnetBuild,
  rspec,
  ...LINTERS,
  ...BUILDERS,
];

/** Every closing summary in some output, in order. The output may be coloured, prefixed by a task runner, or cut. */
export function readClosings(output: string): Closing[] {
  const text = removeColours(output);
  const readers = READERS.filter(({ hint }) => hint.test(text));
  if (readers.length === 0) return [];
  const lines = splitOutput(text).map(removePrefix);
  return readers
    .flatMap((reader) => reader.read(lines))
    .sort((a, b) => a.at - b.at)
    .map(({ at: _, ...closing }) => closing);
}
