import { distance } from "fastest-levenshtein";

/** For a defect whose find text does not occur, tells the task's author what the file has that is closest. */
export function findTextHint(text: string, find: string): string {
  const lines = text.split("\n");
  const quote = (index: number): string => JSON.stringify(lines[index]?.slice(0, 200));
  const withoutSpaces = lines.map((line) => line.replace(/\s+/g, ""));
  let offset = find.trim() === "" ? -1 : withoutSpaces.join("").indexOf(find.replace(/\s+/g, ""));
  if (offset >= 0) {
    const index = withoutSpaces.findIndex((line) => {
      offset -= line.length;
      return offset < 0;
    });
    return `It differs only in spaces, tabs or line breaks from the text at line ${index + 1}: ${quote(index)}. Copy that exactly.`;
  }
  const parts = find.split("\n").map((part) => part.trim());
  const wanted = (parts.find((part) => !text.includes(part)) ?? parts.find(Boolean) ?? "").slice(0, 200);
  let [best, least] = [-1, wanted.length / 2];
  for (const [index, line] of lines.entries()) {
    const have = line.trim().slice(0, 400);
    // The find text may be part of a line, so the rest of the line costs little.
    const cost = distance(wanted, have) - 0.9 * Math.max(0, have.length - wanted.length);
    if (cost < least) [best, least] = [index, cost];
  }
  return `${best < 0 ? "" : `The nearest is line ${best + 1}: ${quote(best)}. `}Copy the text from the clean file.`;
}
