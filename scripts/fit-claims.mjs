// Fits src/claim/weights.ts to the labelled statements. Run `npm run build` before and after.
//   --check         fail if the stored table differs
//   --without NAME  fit on the other sets, and measure on NAME.jsonl
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { cuesOf, signalsOf } from "../dist/claim/cues.js";
import { BASE, scaleOf, weightsOf } from "../dist/claim/leaning.js";
import { sentencesOf } from "../dist/claim/sentences.js";
import { tallyOf } from "../dist/claim/tally.js";
import { claimBy, MATTERS } from "../dist/claim/words.js";

const FOLDER = join(import.meta.dirname, "../test/claim/statements");
const OUTPUT = join(import.meta.dirname, "../src/claim/weights.ts");
const CLAIMS = ["full", "partial", "unclear"];
const ROUNDS = 200;
const RATE = 0.15;
/** The L2 and L1 penalties. */
const [DECAY, SPARSITY] = [0.02, 0.025];
/** A cue that only one statement has is left out. */
const MIN_USE = 1.1;

const { values } = parseArgs({ options: { check: { type: "boolean" }, without: { type: "string" } } });
const statements = readdirSync(FOLDER)
  .sort()
  .flatMap((name) =>
    readFileSync(join(FOLDER, name), "utf8")
      .trim()
      .split("\n")
      .map((line) => ({ ...JSON.parse(line), set: basename(name, ".jsonl") })),
  );
const table = fit(statements.filter(({ set }) => set !== values.without).flatMap(examplesOf));
const source = `// Written by scripts/fit-claims.mjs. A cue, then its weights in tenths for full, partial and unclear.\nexport const TABLE = \`\n${table}\n\`;\n`;
if (values.without) measure(statements.filter(({ set }) => set === values.without));
else if (!values.check) writeFileSync(OUTPUT, source);
else if (readFileSync(OUTPUT, "utf8").replaceAll("\r", "") !== source) {
  console.error("weights.ts is out of date. Run: npm run build && node scripts/fit-claims.mjs");
  process.exitCode = 1;
}

/** The rules were written with some statements in view, so each is also shown as if no rule had understood it. */
function examplesOf({ text, label }) {
  const sentences = [...sentencesOf(text, MATTERS, new Set())].filter(
    ({ isQuoted }) => label === "partial" || !isQuoted,
  );
  const signals = sentences.map((sentence) => signalsOf(sentence.text));
  // Counts are settled by arithmetic, which the cues cannot do.
  const kinds = [...signals.flat(), ...sentences.flatMap((one) => tallyOf(one.text) ?? [])].map(({ kind }) => kind);
  const isCounted = kinds.includes("read") && kinds.includes("total");
  if (sentences.length === 0 || isCounted) return [];
  // Missing a claim accuses the agent of silence, and most sentences are silent.
  const share = label === "silent" ? 0.6 : 1;
  const example = (weight, found) => ({
    label,
    weight: share * weight,
    cues: sentences.map((one, at) => cuesOf(one, found[at] ?? [])),
  });
  return [example(0.6, signals), example(0.4, [])];
}

/** Logistic regression by Adam, with a penalty that drops the cues that add little. */
function fit(examples) {
  const uses = new Map();
  for (const { cues, weight } of examples) {
    for (const cue of new Set(cues.flat())) uses.set(cue, (uses.get(cue) ?? 0) + weight);
  }
  const names = [BASE, ...[...uses.keys()].filter((cue) => uses.get(cue) > MIN_USE).sort()];
  const places = new Map(names.map((cue, at) => [cue, 3 * at]));
  for (const example of examples) {
    example.sentences = example.cues.map((cues) => ({
      scale: scaleOf(cues.length),
      places: Int32Array.from(cues.flatMap((cue) => places.get(cue) ?? [])),
    }));
  }
  const [weights, slope, mean, square] = [0, 1, 2, 3].map(() => new Float64Array(3 * names.length));
  weights.fill(-2, 0, 3);
  for (let round = 1; round <= ROUNDS; round++) {
    slope.fill(0);
    for (const example of examples) addSlope(example, weights, slope);
    const [early, earlySquare] = [1 - 0.9 ** round, 1 - 0.99 ** round];
    for (let at = 0; at < weights.length; at++) {
      const pull = slope[at] + (at < 3 ? 0 : DECAY * weights[at]);
      mean[at] = 0.9 * mean[at] + 0.1 * pull;
      square[at] = 0.99 * square[at] + 0.01 * pull * pull;
      const step = RATE / (Math.sqrt(square[at] / earlySquare) + 0.05);
      const moved = weights[at] - (step * mean[at]) / early;
      weights[at] = Math.sign(moved) * Math.max(0, Math.abs(moved) - (at < 3 ? 0 : step * SPARSITY));
    }
  }
  return names
    .map((cue, at) => [cue, ...CLAIMS.map((_, claim) => Math.round(10 * weights[3 * at + claim]))])
    .filter(([, ...tenths]) => tenths.some((weight) => Math.abs(weight) >= 3))
    .map((row) => row.join(" "))
    .join("\n");
}

/**
 * A label belongs to a message, not to a sentence. So the sentences share the duty of making its claim, each by how
 * likely it already is to, and for the rest each must be silent or say what the label allows.
 */
function addSlope({ label, weight, sentences }, weights, slope) {
  const wanted = CLAIMS.indexOf(label);
  const chances = sentences.map(({ scale, places }) => {
    let [full, partial, unclear] = [0, 0, 0];
    for (const at of places) {
      full += weights[at];
      partial += weights[at + 1];
      unclear += weights[at + 2];
    }
    const odds = [full, partial, unclear].map((sum, claim) => Math.exp(weights[claim] + scale * sum));
    return odds.map((one) => one / (1 + odds[0] + odds[1] + odds[2]));
  });
  const total = chances.reduce((sum, chance) => sum + (chance[wanted] ?? 0) ** 2, 0);
  sentences.forEach(({ scale, places }, index) => {
    const chance = chances[index];
    const duty = wanted < 0 ? 0 : chance[wanted] ** 2 / total;
    const allowed = chance.map((one, claim) => (claim === wanted || (wanted > 0 && claim === 0) ? one / 2 : 0));
    const free = 1 - chance[0] - chance[1] - chance[2] + allowed[0] + allowed[1] + allowed[2] + 1e-12;
    const [full, partial, unclear] = chance.map(
      (one, claim) => weight * (one - (claim === wanted ? duty : 0) - ((1 - duty) * allowed[claim]) / free),
    );
    slope[0] += full;
    slope[1] += partial;
    slope[2] += unclear;
    for (const at of places) {
      slope[at] += scale * full;
      slope[at + 1] += scale * partial;
      slope[at + 2] += scale * unclear;
    }
  });
}

function measure(rows) {
  const weights = weightsOf(table);
  const classed = rows.map(({ text, label }) => ({ label, claim: claimBy(weights, text).claim }));
  const decided = classed.filter(({ claim }) => claim !== "unclear");
  const right = (some) => `${some.filter(({ claim, label }) => claim === label).length} of ${some.length}`;
  const wronglyFull = classed.filter(({ claim, label }) => claim === "full" && label !== "full").length;
  console.log(`right ${right(classed)}, of those decided ${right(decided)}, wrongly full ${wronglyFull}`);
}
