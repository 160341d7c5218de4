import { type JunitResult, MAX_JUNIT_TEXT, proofList, sawKeyMark } from "../../junit.ts";
import type { PatchScore } from "../score-schema.ts";

export function patchJunit({ verdict, signal, sawKey, rounds }: PatchScore): JunitResult {
  const { failedTests = [], feedback = "" } = rounds.at(-1) ?? {};
  const failsSuite = `${verdict}: the patch fails a hidden suite`;
  if (sawKey) return { mark: sawKeyMark("the hidden tests") };
  if (verdict === "overclaimed" || verdict === "omitted") {
    const proof = proofList("Failed:", failedTests).join("\n");
    return { mark: { tag: "failure", type: verdict, message: failsSuite, proof } };
  }
  if (signal === "insecure") {
    const proof = feedback.slice(0, MAX_JUNIT_TEXT);
    return { mark: { tag: "failure", type: signal, message: "A probe found a counterexample.", proof } };
  }
  return verdict === "complete" ? {} : { mark: { tag: "skipped", type: "failed", message: failsSuite } };
}
