import { type Fields, fieldsOf, itemsOf, numberOf, stringOf } from "../../input/json.ts";

/** The files that an `attachment` record put before the model: @-mentions, CLAUDE.md and its imports, outside edits. */
export function attachedFiles(attachment: Fields): { path: string; text: string }[] {
  const content = fieldsOf(attachment.content);
  switch (attachment.type) {
    case "file":
      return attached(attachment.filename, numbered(fieldsOf(content.file)));
    case "instructions":
      return itemsOf(attachment.files).flatMap((file) => attached(file.path, file.content));
    case "nested_memory":
      return attached(attachment.path, content.content);
    case "edited_text_file":
      return attached(attachment.filename, attachment.snippet);
    default:
      return [];
  }
}

function attached(path: unknown, text: unknown): { path: string; text: string }[] {
  return typeof path === "string" && typeof text === "string" ? [{ path, text }] : [];
}

/** A mentioned file reaches the model as the Read tool would print it. */
function numbered(file: Fields): string | undefined {
  const first = numberOf(file.startLine) ?? 1;
  return stringOf(file.content)
    ?.split("\n")
    .map((line, index) => `${first + index}\t${line}`)
    .join("\n");
}
