import { type Fields, fieldsOf, stringOf, textOf } from "../../input/json.ts";
import { counted } from "../../input/words.ts";
import type { LogEvent } from "../event.ts";
import { type Entry, readRecords } from "../records.ts";
import { attachmentCall } from "../tools/describe.ts";
import { isRequest } from "../turns.ts";
import { checkAttachment, inferLaunch } from "./corroborate.ts";
import type { Launch } from "./launch.ts";
import { indexStreams, listResultKeys, type StreamIndex } from "./stream-index.ts";

/**
 * What session files add to a stream. The agent can write them and cannot write the stream, so every call, result and
 * answer comes from the stream.
 */
export interface Supplement {
  /** The records of a stream, with the prompts, attachments, folders and times that only a session file has. */
  merge(stream: string): Iterable<Entry>;
  /** The gaps and the note for what the session files hold and nothing bears out. */
  remarks: LogEvent[];
}

interface Findings {
  /** By the id of the stream's turn that they belong to. */
  additions: Map<string, { before: Fields[]; details: Fields }>;
  /** Results and attached files that are left out. */
  unsupported: Set<string>;
  possibleFiles: Set<string>;
  gaps: Set<string>;
}

/** The stream does not show the calls of agents that these tools start. */
const UNSTREAMED_TOOLS = ["Skill", "Workflow", "SendMessage"];
const UNSTREAMED = "Only a session file shows the work of a skill or workflow, and the agent could have written it.";
const EXPANSION = "Only a session file shows what the slash command expanded to, and the agent could have written it.";
const EARLIER_RUN = "The session file holds an earlier run that the stream does not. Give that run's stream too.";

export function readSupplement(streams: string[], sessions: string[], launch: Launch | undefined): Supplement {
  const findings: Findings = {
    additions: new Map(),
    unsupported: new Set(),
    possibleFiles: new Set(),
    gaps: new Set(),
  };
  const index = indexStreams(sessions.length > 0 ? streams : []);
  for (const path of sessions) checkSession(path, index, launch, findings);
  return {
    *merge(stream) {
      for (const entry of readRecords(stream)) {
        const added = findings.additions.get(stringOf(entry.record?.uuid) ?? "");
        if (!entry.record || !added) {
          yield entry;
          continue;
        }
        const { parent_tool_use_id, agent_id } = entry.record;
        for (const record of added.before) yield { record: { ...record, parent_tool_use_id, agent_id } };
        yield { record: { ...added.details, ...entry.record } };
      }
    },
    remarks: describeFindings(findings),
  };
}

function checkSession(path: string, index: StreamIndex, launch: Launch | undefined, findings: Findings): void {
  let waiting: Fields[] = [];
  let hasShared = false;
  let hasOwnResults = false;
  /** With no launch record, the session's own opening must account for its attachments. */
  let opening = "";
  for (const { record } of readRecords(path)) {
    if (!record) continue;
    const isMain = record.isSidechain !== true;
    const unknown = listResultKeys(record).filter((key) => !index.results.has(key));
    if (!isMain && unknown.length > 0 && UNSTREAMED_TOOLS.some((tool) => index.tools.has(tool))) {
      findings.gaps.add(UNSTREAMED);
    } else for (const key of unknown) findings.unsupported.add(key);
    hasOwnResults ||= unknown.length > 0;

    const id = stringOf(record.uuid) ?? "";
    if (index.turns.has(id)) {
      hasShared = true;
      const details = { cwd: record.cwd, timestamp: record.timestamp };
      if (!findings.additions.has(id)) findings.additions.set(id, { before: waiting, details });
      waiting = [];
    } else if (record.type === "attachment") {
      waiting.push(...selectAttachments(record, index, launch ?? inferLaunch(opening, record, index), findings));
    } else if (record.type === "user" && isMain) {
      const text = textOf(fieldsOf(record.message).content);
      const asks = record.isMeta !== true && isRequest({ type: "message", actor: "", role: "user", text });
      if (!hasShared) opening += `${text}\n`;
      if (!launch && asks && text !== "" && hasOwnResults && !hasShared) findings.gaps.add(EARLIER_RUN);
      if (launch?.prompt.startsWith("/") && record.isMeta === true) findings.gaps.add(EXPANSION);
      // A request or a command's output counts as shown to the model, so only the known prompt may pass as one.
      const isTrusted = !launch || text.trim() === launch.prompt.trim() || text.startsWith("<task-notification>");
      const { uuid, timestamp, isMeta, isCompactSummary } = record;
      if (isTrusted)
        waiting.push({ type: "user", uuid, timestamp, isMeta, isCompactSummary, message: { content: text } });
    }
  }
}

function selectAttachments(record: Fields, index: StreamIndex, launch: Launch, findings: Findings): Fields[] {
  const wrap = (attachment: Fields): Fields => ({ type: "attachment", timestamp: record.timestamp, attachment });
  const attachment = fieldsOf(record.attachment);
  if (attachment.commandMode === "task-notification") {
    const prompt = textOf(attachment.prompt);
    return prompt.startsWith("<task-notification>") ? [wrap({ commandMode: attachment.commandMode, prompt })] : [];
  }
  return checkAttachment(attachment, index, launch).flatMap(({ path, attachment, support }) => {
    if (support === "possible") findings.possibleFiles.add(path);
    if (support === "unsupported") findings.unsupported.add(path);
    return support === "confirmed" ? [wrap(attachment)] : [];
  });
}

function describeFindings({ unsupported, possibleFiles, gaps }: Findings): LogEvent[] {
  const files = [...possibleFiles].flatMap((path, number): LogEvent[] => {
    const call = attachmentCall("", `unconfirmed-${number}`, path);
    const reason = "Only a session file shows that a file was attached, and the agent could have written it.";
    return [call, { type: "gap", reason, call }];
  });
  const left = counted(unsupported.size, "tool result or attached file", "tool results or attached files");
  const text = `the session files hold ${left} that the stream does not bear out. The stream is trusted, since the agent could not write it`;
  return [
    ...files,
    ...[...gaps].map((reason): LogEvent => ({ type: "gap", reason })),
    ...(unsupported.size > 0 ? [{ type: "note", text } as const] : []),
  ];
}
