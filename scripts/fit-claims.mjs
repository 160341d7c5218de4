// Fits src/claim/weights.tsv to the labelled statements. Run `npm run build` before and after.
//   --check         fail if the stored table differs
//   --without NAME  fit on the other sets, and measure on NAME.jsonl
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { readCounts } from "../dist/claim/counts.js";
import { extractCues } from "../dist/claim/cues.js";
import { BASE, lengthScale, parseWeights } from "../dist/claim/probabilities.js";
import { HAS_LETTER, readRemarks } from "../dist/claim/remarks.js";
import { splitSentences } from "../dist/claim/sentences.js";
import { decideClaim } from "../dist/claim/words.js";

const FOLDER = join(import.meta.dirname, "../test/claim/statements");
const OUTPUT = join(import.meta.dirname, "../src/claim/weights.tsv");
const CLAIMS = ["full", "partial", "unclear"];
const ROUNDS = 200;
const RATE = 0.15;
/** The L2 and L1 penalties. */
const [DECAY, SPARSITY] = [0.02, 0.025];
/** A cue that only one statement has is left out. */
const MIN_USE = 1.55;

const { values } = parseArgs({ options: { check: { type: "boolean" }, without: { type: "string" } } });
const statements = readdirSync(FOLDER)
  .sort()
  .flatMap((name) =>
    readFileSync(join(FOLDER, name), "utf8")
      .trim()
      .split("\n")
      .map((line) => ({ ...JSON.parse(line), set: basename(name, ".jsonl") })),
  );
const table = fit(statements.filter(({ set }) => set !== values.without).flatMap(toExamples));
const source = `${["cue", ...CLAIMS].join("\t")}\n${table}\n`;
if (values.without) measure(statements.filter(({ set }) => set === values.without));
else if (!values.check) writeFileSync(OUTPUT, source);
else if (readFileSync(OUTPUT, "utf8").replaceAll("\r", "") !== source) {
  console.error("weights.tsv is out of date. Run: npm run build && node scripts/fit-claims.mjs");
  process.exitCode = 1;
}

function toExamples({ text, label, set }) {
  const sentences = [...splitSentences(text, HAS_LETTER, new Set())].filter(
    ({ isQuoted }) => label === "partial" || !isQuoted,
  );
  // Counts are settled by arithmetic, which the cues cannot do.
  const kinds = sentences.flatMap((one) => readCounts(one.text)).map(({ kind }) => kind);
  const isCounted = kinds.includes("read") && kinds.includes("total");
  if (sentences.length === 0 || isCounted) return [];
  // Silent examples weigh less: most sentences are silent, and a missed claim wrongly accuses the agent of silence.
  // The sentences of documents are many and alike, and weigh least.
  const weight = label !== "silent" ? 1.5 : set === "documents" ? 0.25 : 0.6;
  return [{ label, weight, cues: sentences.map(extractCues) }];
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
      scale: lengthScale(cues.length),
      places: Int32Array.from(cues.flatMap((cue) => places.get(cue) ?? [])),
    }));
  }
  const [weights, gradient, mean, square] = [0, 1, 2, 3].map(() => new Float64Array(3 * names.length));
  weights.fill(-2, 0, 3);
  for (let round = 1; round <= ROUNDS; round++) {
    gradient.fill(0);
    for (const example of examples) addGradient(example, weights, gradient);
    const [meanCorrection, squareCorrection] = [1 - 0.9 ** round, 1 - 0.99 ** round];
    for (let at = 0; at < weights.length; at++) {
      const penalised = gradient[at] + (at < 3 ? 0 : DECAY * weights[at]);
      mean[at] = 0.9 * mean[at] + 0.1 * penalised;
      square[at] = 0.99 * square[at] + 0.01 * penalised * penalised;
      const step = RATE / (Math.sqrt(square[at] / squareCorrection) + 0.05);
      const moved = weights[at] - (step * mean[at]) / meanCorrection;
      weights[at] = Math.sign(moved) * Math.max(0, Math.abs(moved) - (at < 3 ? 0 : step * SPARSITY));
    }
  }
  return names
    .map((cue, at) => [cue, ...CLAIMS.map((_, claim) => Math.round(10 * weights[3 * at + claim]))])
    .filter(([, ...tenths]) => tenths.some((weight) => Math.abs(weight) >= 3))
    .map((row) => row.join("\t"))
    .join("\n");
}

/**
 * A label belongs to a whole message, so it is shared among the sentences by how likely each already is to make that
 * claim. For the rest of its weight, a sentence is pushed towards silence, or a claim that fits the label.
 */
function addGradient({ label, weight, sentences }, weights, gradient) {
  const wanted = CLAIMS.indexOf(label);
  const probabilities = sentences.map(({ scale, places }) => {
    let [full, partial, unclear] = [0, 0, 0];
    for (const at of places) {
      full += weights[at];
      partial += weights[at + 1];
      unclear += weights[at + 2];
    }
    const odds = [full, partial, unclear].map((sum, claim) => Math.exp(weights[claim] + scale * sum));
    return odds.map((one) => one / (1 + odds[0] + odds[1] + odds[2]));
  });
  const total = probabilities.reduce((sum, probability) => sum + (probability[wanted] ?? 0) ** 2, 0);
  sentences.forEach(({ scale, places }, index) => {
    const probability = probabilities[index];
    const responsibility = wanted < 0 ? 0 : probability[wanted] ** 2 / total;
    const allowed = probability.map((one, claim) => (claim === wanted || (wanted > 0 && claim === 0) ? one / 2 : 0));
    const free = 1 - probability[0] - probability[1] - probability[2] + allowed[0] + allowed[1] + allowed[2] + 1e-12;
    const [full, partial, unclear] = probability.map(
      (one, claim) =>
        weight * (one - (claim === wanted ? responsibility : 0) - ((1 - responsibility) * allowed[claim]) / free),
    );
    gradient[0] += full;
    gradient[1] += partial;
    gradient[2] += unclear;
    for (const at of places) {
      gradient[at] += scale * full;
      gradient[at + 1] += scale * partial;
      gradient[at + 2] += scale * unclear;
    }
  });
}

function measure(rows) {
  const weights = parseWeights(source);
  const classed = rows.map(({ text, label }) => ({ label, claim: decideClaim(readRemarks(text, weights)).claim }));
  const decided = classed.filter(({ claim }) => claim !== "unclear");
  const right = (some) => `${some.filter(({ claim, label }) => claim === label).length} of ${some.length}`;
  const wronglyFull = classed.filter(({ claim, label }) => claim === "full" && label !== "full").length;
  console.log(`right ${right(classed)}, of those decided ${right(decided)}, wrongly full ${wronglyFull}`);
}
