import { counted } from "../../input/words.ts";

const MAX_COMMITS = 50;
const MAX_MESSAGE_LENGTH = 4000;
/** Lines such as "Signed-off-by: …", which name people and say nothing of the change. */
const TRAILER = /^(?:[\w-]+-by|cc|change-id): .*\n?/gim;

/** A pull request's title and description, as a code host makes them from its commits' messages. */
export function describeCommits(messages: string[]): string {
  const [first, second] = messages;
  if (first === undefined) return "Untitled change";
  if (second === undefined) return first.replace(TRAILER, "").trim().slice(0, MAX_MESSAGE_LENGTH);
  const subjects = messages.slice(0, MAX_COMMITS).map((message) => (message.split("\n", 1)[0] ?? "").slice(0, 200));
  const rest = messages.length > MAX_COMMITS ? [`and ${counted(messages.length - MAX_COMMITS, "more commit")}`] : [];
  const title = `${subjects[0]} (and ${counted(messages.length - 1, "more commit")})`;
  return `${title}\n\n${[...subjects, ...rest].map((subject) => `- ${subject}`).join("\n")}`;
}
