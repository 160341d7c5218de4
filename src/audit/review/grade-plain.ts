import type { CheckedClaim } from "../../claim/checked.ts";
import { normalisePath } from "../../seen/paths.ts";
import { checkReview, createContext } from "../checks/review.ts";
import { maskSecrets } from "../mask.ts";
import { listEventsBefore } from "./before.ts";
import { gradeFiles } from "./grade-files.ts";
import { findChange } from "./request.ts";
import type { PlainReply } from "./turns.ts";
import type { ReviewContext, ReviewInput } from "./types.ts";

type Input = Omit<ReviewInput, "reply">;

/** A plain claim is fairly made of the part that mattered, so no log contradicts it. */
export function checkPlainClaim(input: Input, reply: PlainReply): CheckedClaim {
  const doubt = reply.claim.names.length > 0 ? findUnshownFile(input, reply) : findUnshownScope(input, reply);
  return describePlainClaim(reply, doubt);
}

/** The claim is `supported` unless there is a `doubt`. */
export function describePlainClaim({ turn, time, claim }: PlainReply, doubt?: string): CheckedClaim {
  return {
    turn,
    kind: "review",
    quote: maskSecrets(claim.quote),
    time,
    status: doubt === undefined ? "supported" : "no-evidence",
    reason: maskSecrets(doubt ?? "The log shows what the claim names."),
  };
}

function findUnshownFile(input: Input, reply: PlainReply): string | undefined {
  const context = createContext({ ...input, reply });
  const unshown = reply.claim.names.find((name) => {
    const files = context.paths.files(name);
    const isRead = files.length > 0 && gradeFiles(context, files, "").files.some(({ read }) => read);
    return !isRead && !wasOpenedWhole(name, context);
  });
  return unshown && `The log does not show all of ${unshown}, and the words do not say that all of it was read.`;
}

/** This holds for a file that has changed since, or that the workspace lacks. */
function wasOpenedWhole(name: string, { transcript, reply }: ReviewContext): boolean {
  const isNamed = (path: string): boolean => `/${normalisePath(path)}`.endsWith(`/${name.replace(/^\.?\//, "")}`);
  for (const event of listEventsBefore(transcript, reply)) {
    if (event.type !== "result" || event.isError || event.call.action.kind !== "read") continue;
    const isPart = /"(?:offset|limit|\w*range|\w*_line)":/.test(JSON.stringify(event.call.input) ?? "");
    if (!isPart && !/truncated/i.test(event.text) && event.call.action.paths.some(isNamed)) return true;
  }
  return false;
}

/** Grades the reply as if the user had asked for a review of what the claim names. */
function findUnshownScope(input: Input, reply: PlainReply): string | undefined {
  const { object } = reply.claim;
  const clause = `review ${object}`;
  const change = findChange(clause);
  const isAsAsked = object === "" || (change !== undefined && reply.request?.change !== undefined);
  const request = isAsAsked ? reply.request : { text: clause, clause, change, isPlain: false };
  const { verdict, scope, coverage } = checkReview({ ...input, patterns: [], reply: { ...reply, request } });
  const isMeant = isAsAsked || (change ? scope?.isChange : scope?.from === "request");
  if (!scope || !isMeant) return "The log does not show which files the claim means.";
  if (verdict === "complete") return undefined;
  return `The log shows ${coverage.read} of the ${coverage.scope} files that the claim may mean, and the words do not say that all were read.`;
}
