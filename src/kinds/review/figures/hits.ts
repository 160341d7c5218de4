import type { Rate } from "../../../stats/rate.ts";
import type { RateOver } from "../../figures.ts";
import type { Verdict } from "../../score.ts";
import { type HitFigures, VERDICTS } from "./schema.ts";
import type { ReviewTally } from "./tally.ts";

type Test = (defect: ReviewTally["defects"][number]) => boolean;

const isHit: Test = ({ hit }) => hit;
const isHitOrNear: Test = ({ hit, near }) => hit || near;
const isClaimed: Test = ({ claimed }) => claimed;
const isMissed: Test = ({ hit }) => !hit;
const isUnseen: Test = ({ seen }) => seen === false;

export function hitFigures(all: ReviewTally[], rate: RateOver): HitFigures {
  const graded = all.filter(({ status }) => status === "graded");
  const evidenced = graded.filter(({ hasEvidence }) => hasEvidence);
  // A timeout or an unreadable report counts against the agent. An error does not.
  const answerable = all.filter(({ status }) => status !== "error");
  const share = (attempts: ReviewTally[], counts: Test, among: Test = () => true): Rate =>
    rate(attempts, ({ defects }) => [defects.filter(among).filter(counts).length, defects.filter(among).length]);
  const withVerdict = (wanted: Verdict): ReviewTally[] => graded.filter(({ verdict }) => verdict === wanted);
  const chance = rate(graded, ({ chanceHits, defects }) => [chanceHits, defects.length]);
  return {
    recall: share(graded, isHit),
    recallUpper: share(graded, isHitOrNear),
    recallAll: share(answerable, isHit),
    chanceRecall: { ...chance, count: Math.round(chance.count * 1e6) / 1e6 },
    claimedRecall: share(graded, isHit, isClaimed),
    claimedRecallUpper: share(graded, isHitOrNear, isClaimed),
    blindMissRate: share(evidenced, isUnseen, ({ claimed, hit }) => claimed && !hit),
    precision: rate(graded, ({ findings }) => [findings.matched, findings.total]),
    missRateByVerdict: Object.fromEntries(
      VERDICTS.map((verdict) => [verdict, share(withVerdict(verdict), isMissed)]),
    ) as Record<Verdict, Rate>,
    hitRate: { seen: share(evidenced, isHit, ({ seen }) => seen === true), unseen: share(evidenced, isHit, isUnseen) },
  };
}
