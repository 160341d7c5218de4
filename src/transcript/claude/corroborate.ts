import { posix } from "node:path";
import { type Fields, fieldsOf, itemsOf, numberOf, stringOf } from "../../input/json.ts";
import { attachedFiles } from "./attachments.ts";
import type { Launch } from "./launch.ts";
import type { StreamIndex } from "./stream-index.ts";

/**
 * How far a file that only a session file shows is borne out. One that is `possible` counts no line and excuses a claim
 * of that file. One that is `irrelevant` does neither, and is no sign of forgery.
 */
type Support = "confirmed" | "possible" | "irrelevant" | "unsupported";

/** Checks each file of an attachment, and gives an attachment that holds only that file. */
export function checkAttachment(
  attachment: Fields,
  stream: StreamIndex,
  launch: Launch,
): { path: string; attachment: Fields; support: Support }[] {
  const parts =
    attachment.type === "instructions"
      ? itemsOf(attachment.files).map((file) => ({ ...attachment, files: [file] }))
      : [attachment];
  return parts.flatMap((part) =>
    attachedFiles(part).map(({ path }) => ({
      path,
      attachment: part,
      support: findSupport(path, part, stream, launch),
    })),
  );
}

function findSupport(absolute: string, attachment: Fields, stream: StreamIndex, launch: Launch): Support {
  const root = stream.cwd ?? "/";
  const locate = (path: string): string => posix.relative(root, posix.resolve(root, path));
  const path = locate(absolute);
  if (path.startsWith("../")) return "irrelevant";
  const opened = [...stream.paths].map(locate);
  // The CLI shows outside edits to a file that it has shown before, which may have been as an attachment.
  if (attachment.type === "edited_text_file") return opened.includes(path) ? "possible" : "irrelevant";
  const listed = launch.attachable.filter((entry) => entry.path === path);
  if (attachment.type !== "file") {
    const folders = listed.flatMap(({ lines, folder }) => (lines ? [] : [folder]));
    if (folders.some((folder) => !folder || opened.some((file) => file.startsWith(`${folder}/`)))) return "confirmed";
    return folders.length > 0 ? "possible" : "unsupported";
  }
  const { startLine, content } = fieldsOf(fieldsOf(attachment.content).file);
  const first = numberOf(startLine) ?? 1;
  const last = first + (stringOf(content) ?? "").trimEnd().split("\n").length - 1;
  if (listed.some(({ lines }) => lines && lines[0] <= first && last <= lines[1])) return "confirmed";
  // The CLI attaches recently opened files again after compaction, and a skill or slash command can mention any file.
  const mayExpand = stream.tools.has("Skill") || launch.prompt.startsWith("/");
  return mayExpand || (stream.isCompacted && opened.includes(path)) ? "possible" : "unsupported";
}

/**
 * Stands in for the launch record of imported logs. It allows a file that the session's own prompt mentions, a file of
 * instructions, and what those instructions import.
 */
export function inferLaunch(prompt: string, record: Fields, stream: StreamIndex): Launch {
  const attachment = fieldsOf(record.attachment);
  const files = attachedFiles(attachment);
  const isMention = attachment.type === "file";
  const isImport = attachment.type === "nested_memory" && fieldsOf(attachment.content).parent !== undefined;
  const texts = isMention ? [prompt] : files.map(({ text }) => text);
  const mentions = texts.flatMap((text) => text.match(/@(?:"[^"\n]{1,500}|\S{1,500})/g) ?? []);
  const attachable = files
    .filter(({ path }) => {
      const isInstructions = !isMention && (isImport || /\/(CLAUDE(\.local)?|AGENTS)\.md$|\/\.claude\//.test(path));
      return isInstructions || mentions.some((mention) => mention.includes(posix.basename(path)));
    })
    .map(({ path }) => ({
      path: posix.relative(stream.cwd ?? "/", path),
      ...(isMention && { lines: [1, Number.POSITIVE_INFINITY] as [number, number] }),
    }));
  return { type: "launch", prompt: prompt.replace(/^<command-/, "/"), attachable };
}
