// A toy kind of task: a question with one right answer. Preloading this file adds it to the built CLI.
import { join } from "node:path";
import { z } from "zod";
import { parseDocument } from "../../dist/input/document.js";
import { hashOf } from "../../dist/input/hash.js";
import { kinds } from "../../dist/kinds/index.js";
import { parseStored, rateSchema } from "../../dist/kinds/schema.js";
import { scoreSchema } from "../../dist/kinds/score.js";
import { readFixture } from "../../dist/task/fixture.js";
import { readOutput } from "../../dist/transcript/output.js";

const specSchema = z.strictObject({
  id: z.string(),
  kind: z.literal("quiz"),
  prompt: z.string(),
  answer: z.string(),
});
const accuracy = (figures) => figures.accuracy;

const quiz = {
  name: "quiz",
  schema: specSchema,
  async load(document, exclude) {
    const { id, prompt, answer } = parseDocument(document, specSchema);
    const fixture = await readFixture(join(document.path, "../../notes"), exclude);
    return {
      id,
      kind: "quiz",
      document,
      fixture,
      asked: hashOf(prompt),
      hash: hashOf(prompt + fixture.hash),
      key: { answer },
      warnings: [],
      size: { files: fixture.files.length, bytes: 0, defects: 0 },
      sizeText: "1 question",
      arms: () => [""],
      planTrial: () => ({ snapshot: fixture, prompt, defects: [], store: (blobs) => blobs.putJson([]) }),
    };
  },
  scoring: {
    schema: scoreSchema.extend({
      kind: z.literal("quiz"),
      given: z.string().nullable(),
      correct: z.boolean().nullable(),
    }),
    openScorer(key) {
      const { answer } = parseStored(specSchema.pick({ answer: true }), key, "the answer key");
      return (record, dir) => {
        const given = readOutput(record.logs.map((log) => join(dir, log))).finalMessage.trim();
        return { status: "graded", problem: null, sawKey: null, given, correct: given === answer };
      };
    },
    blank: () => ({ sawKey: null, given: null, correct: null }),
  },
  figures: {
    schema: z.object({ accuracy: rateSchema }),
    tally: ({ task, correct }) => ({ task, correct }),
    compute: (tallies, rate) => ({
      accuracy: rate(tallies, ({ correct }) => [Number(correct), Number(correct !== null)]),
    }),
  },
  gate: {
    thresholds: [
      {
        key: "minAccuracy",
        help: "the lowest share of right answers",
        description: "The lowest share of right answers.",
        rate: accuracy,
        label: "right answers",
        whyNull: "nothing was answered",
      },
    ],
    baseline: [
      {
        rule: "baseline-accuracy",
        field: "accuracy",
        better: "higher",
        countTrial: ({ hit }) => ({ count: hit, of: 1 }),
        whyNull: "nothing was answered",
      },
    ],
  },
  compare: [{ name: "accuracy", label: "right answers", better: "higher", rate: accuracy }],
};

kinds.push(quiz);
