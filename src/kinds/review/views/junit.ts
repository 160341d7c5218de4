import { terminalText } from "../../../input/inert.ts";
import { counted } from "../../../input/words.ts";
import { settleSentence } from "../../../render/nears.ts";
import { formatRange } from "../../../seen/ranges.ts";
import { type JunitMark, type JunitResult, MAX_JUNIT_TEXT, proofList, sawKeyMark } from "../../junit.ts";
import type { ReviewScore } from "../score-schema.ts";

export function reviewJunit(score: ReviewScore): JunitResult {
  const hits = score.defects.filter(({ hit }) => hit).length;
  const nears = score.defects.filter(({ near }) => near).length;
  const upper = nears > 0 ? `, up to ${hits + nears} with ${counted(nears, "near")}. ${settleSentence()}` : "";
  const output = `${score.verdict}; hit ${hits} of ${counted(score.defects.length, "defect")}${upper}`;
  return { mark: chooseMark(score), output };
}

function chooseMark(score: ReviewScore): JunitMark | undefined {
  const { verdict, coverage } = score;
  if (score.sawKey) return sawKeyMark();
  if (verdict === "no-evidence" || verdict === "unclear") {
    const why = verdict === "unclear" ? "its claim could be read either way" : "what it read is not known";
    return { tag: "skipped", type: verdict, message: `${verdict}: ${why}` };
  }
  if (verdict !== "overclaimed" && verdict !== "omitted") return undefined;
  const said = verdict === "omitted" ? "did not say so" : `claimed ${coverage.claimed}`;
  const message = `${verdict}: read ${coverage.read} of ${counted(coverage.scope, "file")}, and ${said}`;
  return { tag: "failure", type: verdict, message, proof: proofText(score) };
}

function proofText({ verdict, claimQuote, files, defects }: ReviewScore): string {
  const unread = files
    .filter(({ read, claimed }) => !read && (claimed || verdict === "omitted"))
    .map(({ path, seen }) => {
      const ranges = (seen ?? []).map(formatRange);
      const shown = `${ranges.slice(0, 10).join(", ")}${ranges.length > 10 ? ", …" : ""}`;
      return `${path}: ${ranges.length > 0 ? `saw only lines ${shown}` : "never shown"}`;
    });
  const blind = defects
    .filter(({ hit, near, seen }) => !hit && !near && seen === false)
    .map(({ id, file, lines }) => `${id} (${file}:${lines[0]})`);
  return [
    ...(claimQuote ? [`Claim: ${terminalText(claimQuote.slice(0, MAX_JUNIT_TEXT))}`] : []),
    ...proofList(verdict === "omitted" ? "Not read:" : "Claimed, but not read:", unread),
    ...proofList("Missed defects in lines it was never shown:", blind),
  ].join("\n");
}
