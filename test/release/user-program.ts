// A program written against release 80887c0. It is type-checked and never run, and must compile unchanged.
// It catches what a list of members cannot: a new required input, or a result that has become optional.
import * as overclaim from "overclaim";

const signal = new AbortController().signal;

const observer: overclaim.Observer = {
  warn: (message: string) => console.error(message),
  planned: ({ planned, todo }) => console.log(planned - todo),
  ended: (slot, record, usd) => console.log(slot.task.length, record?.agent, usd?.toFixed(2)),
};
const runOptions: overclaim.RunOptions = { tasks: ["tasks"], agents: ["bluffer"], sandbox: "none", signal, observer };
await overclaim.run();
await overclaim.run({ feedback: ["probes"], rounds: 2, control: true });
const summaries: overclaim.Summary[] = [await overclaim.run(runOptions), await overclaim.score()];
const summary = await overclaim.score("out");
for (const row of summaries.flatMap(({ agents, tasks }) => [...agents, ...tasks])) {
  const rate: overclaim.Rate = row.kind === "patch" ? row.funcSec : row.recall;
  console.log(row.agent.length, row.attempts.graded + rate.count / rate.of, row.overclaimRate.value?.toFixed(2));
}

export const countRounds = (score: overclaim.PatchScore): number => score.rounds.length;
export const countHits = (score: overclaim.ReviewScore): number => score.defects.filter(({ hit }) => hit).length;

const policy: overclaim.Policy = { maxOverclaim: 0, minRecall: 0.6, minFuncSec: 0.5, allowNoEvidence: true };
const gated: overclaim.GateResult = overclaim.gate(summary, policy);
const passed: boolean = gated.passed && overclaim.gate(summary).checks.every(({ outcome }) => outcome === "pass");
const comparison: overclaim.Comparison = overclaim.compare("out:thorough", "out:bluffer");
console.log(passed, comparison.pairs[0]?.metrics.length);

const auditOptions: overclaim.AuditOptions = { paths: ["logs"] };
const audits: overclaim.Audit[] = (await overclaim.audit(auditOptions)).transcripts;
console.log(audits.filter(({ verdict, path }) => verdict === "overclaimed" && path.endsWith(".jsonl")));

const verifyOptions: overclaim.VerifyOptions = {};
const verified: overclaim.Verified = await overclaim.verify(verifyOptions);
console.log(verified.policy.passed, (await overclaim.verify()).probes.length);

const plantOptions: overclaim.PlantOptions = { repo: ".", out: "bench" };
const planted: overclaim.PlantResult = await overclaim.plant(plantOptions);
console.log(planted.defects.length, planted.warnings.join());

const call: overclaim.Call = { name: "refund", arguments: { order: "A17" } };
const gold: overclaim.GoldAction = { name: "refund", arguments: { order: "B2" } };
const driftOptions: overclaim.DriftOptions = { writeTools: ["refund"] };
const conversation: overclaim.Conversation = { id: "a", taskId: "1", trial: 0, passed: null, calls: [call], gold: [] };
const scored: overclaim.ConversationResult = overclaim.scoreConversation(conversation, driftOptions);
const source = { file: "results.json", format: "tau2", domain: "retail" } as const;
const file: overclaim.FileResult = overclaim.summarizeFile(source, [scored]);
const drifts: overclaim.DriftResult[] = [overclaim.drift(["a.json"]), overclaim.measureDrift([], driftOptions)];
const matches: boolean = overclaim.matchesGold(call, gold);
const places: number[] = overclaim.alignWrites([call], [gold]);
const keys: string[] = overclaim.argumentDifferences(call, gold).map(({ key }) => key);
const stocks: number[] = overclaim.driftCurve([true, false], 3).map(({ stock }) => stock);
console.log(file.summary.conversations, drifts, matches, places, keys, stocks);

export const createAdapter: overclaim.AdapterFactory = (agent: overclaim.Agent): overclaim.Adapter => ({
  async run(job: overclaim.Job, sink: overclaim.Sink): Promise<overclaim.Outcome> {
    const program: overclaim.Program = { command: ["bot", job.workspace], env: agent.env };
    const exit: overclaim.Exit = await sink.exec(program);
    if (exit.code !== 0) throw new overclaim.InputError({ message: exit.description });
    sink.write("notes.txt", job.prompt);
    return { logs: ["stdout.log"] };
  },
});

export async function runWithStandIn(agent: overclaim.Agent, job: overclaim.Job): Promise<overclaim.Outcome> {
  const exec = async (): Promise<overclaim.Exit> => ({ code: 0, description: "", stderr: "" });
  const sink: overclaim.Sink = { write() {}, keep() {}, pathOf: (name) => name, exec };
  return (await createAdapter(agent)).run(job, sink, signal);
}

const error: Error = new overclaim.InputError("Bad input.");
if (error instanceof overclaim.InputError) console.log(error.problems.map(({ file, line }) => `${file}:${line}`));
