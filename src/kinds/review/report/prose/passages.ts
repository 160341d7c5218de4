import type { Nodes, RootContent, Table } from "mdast";
import { labelField } from "./fields.ts";
import { parseMarkdownBlocks } from "./markdown.ts";

/** A part of a review, with the parts that lie under it. */
export interface Passage {
  /** A line in bold is a heading too. A lead-in is a paragraph that ends in a colon, with a list under it. */
  kind: "heading" | "lead-in" | "paragraph" | "item" | "row" | "code";
  /** As written, with its Markdown. */
  text: string;
  children: Passage[];
}

/** A passage, before headings take in what follows them. */
interface Block extends Passage {
  level?: number;
}

/** The parser takes seconds for each megabyte, and more for a very long list, so a text is parsed in pieces. */
const PIECE_LENGTH = 50_000;
const MAX_LENGTH = 500_000;
const MAX_PASSAGE = 4000;
const BOLD_LEVEL = 7;
const BOLD_LINE = /^(?:\d{1,3}[.)] )?(?:\*\*[^*]+\*\*|__[^_]+__)(?: ?[([][^)\]]*[)\]])?$|^`[^`]+`$/;
/** A line that begins a remark, although Markdown would join it to the line above. */
const OWN_LINE =
  /^(?:\W{0,4}(?:\w+\W{1,4})?[\w./-]{1,200}\.\w{1,8}`?(?:[:(]|,? line )\d|\W{0,2}(?:line |L)\d+[-\d]*\**[:：]|\*\*)/i;
const LINE_COLUMN = /^\W*(?:lines?|line\(s\)|ln|line (?:no|numbers?|range|#)\.?|行号?)\W*$/i;
const FILE_COLUMN = /^\W*(?:files?|path|location|where|文件|位置)\W*$/i;

export function parsePassages(markdown: string): Passage[] {
  const text = markdown
    .slice(0, MAX_LENGTH)
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/<summary>([^\n]{1,300}?)<\/summary>/g, (_, title) => `\n\n**${title.replace(/<\/?\w+>|\*\*/g, "")}**\n\n`)
    .replace(/<\/?details(?: open)?>/g, "\n")
    .replace(/^( {0,40})(?:[•●▪◦] ?|\d{1,3}、)/gm, "$1- ")
    // Nesting this deep is no review, and would take the parser minutes.
    .replace(/^(?:[ \t>*+-]|\d{1,9}[.)]){60,}/gm, "");
  return nestUnderHeadings(splitPieces(text).flatMap(parseBlocks));
}

/** Cuts before a heading if there is one, or else at a blank line, or else at any line. */
function splitPieces(text: string): string[] {
  const pieces: string[] = [];
  for (let from = 0; from < text.length; ) {
    const most = text.slice(from, from + PIECE_LENGTH);
    const cuts = most.length < PIECE_LENGTH ? [] : ["\n#", "\n\n", "\n"].map((mark) => most.lastIndexOf(mark));
    const piece = most.slice(
      0,
      cuts.find((at) => at > PIECE_LENGTH / 2),
    );
    pieces.push(piece);
    from += piece.length;
  }
  return pieces;
}

function parseBlocks(source: string): Block[] {
  const sourceOf = ({ position }: Nodes): string => source.slice(position?.start.offset, position?.end.offset);

  function convertAll(nodes: RootContent[]): Block[] {
    const blocks: Block[] = [];
    for (const node of nodes) {
      const last = blocks.at(-1);
      const isLedIn = last?.kind === "paragraph" && /[:：]\**$/.test(last.text);
      if (isLedIn && (node.type === "list" || node.type === "table")) {
        Object.assign(last, { kind: "lead-in", children: convert(node) });
      } else blocks.push(...convert(node));
    }
    return blocks;
  }

  function convert(node: RootContent): Block[] {
    switch (node.type) {
      case "heading": {
        const text = sourceOf(node);
        if (text.startsWith("#")) return [{ ...toPassage("heading", text), level: node.depth }];
        // A rule of dashes that follows a sentence directly is a separator, and is not meant to underline it.
        const above = text.slice(0, text.lastIndexOf("\n"));
        return /\n|[.。]$/.test(above)
          ? splitParagraph(above)
          : [{ ...toPassage("heading", above), level: node.depth }];
      }
      case "paragraph":
        return splitParagraph(sourceOf(node));
      case "blockquote":
      case "list":
        return convertAll(node.children);
      case "listItem": {
        const [first, ...rest] = convertAll(node.children);
        if (!first || first.kind === "code") return first ? [first, ...rest] : [];
        return [{ ...toPassage("item", first.text), children: [...first.children, ...nestUnderHeadings(rest)] }];
      }
      case "table":
        return convertTable(node, sourceOf);
      case "code": {
        const isClosed = /\n[\s>]*(?:```|~~~)\s*$/.test(sourceOf(node).slice(-200));
        const isProse = !isClosed || /^(?:md|markdown)$/i.test(node.lang ?? "");
        // Fences inside it are dropped, which bounds the depth.
        if (isProse) return parseBlocks(node.value.replace(/^[ \t>]*(?:`{3,}|~{3,}).*$/gm, ""));
        return [toPassage("code", `\`\`\`${node.lang ?? ""}\n${node.value.slice(0, MAX_PASSAGE / 2)}\n\`\`\``)];
      }
      default:
        return [];
    }
  }

  return convertAll(parseMarkdownBlocks(source));
}

/** Writers use single line breaks between a title, its fields and the next remark. Markdown sees one paragraph. */
function splitParagraph(text: string): Block[] {
  const blocks: Block[] = [];
  for (const line of text.split("\n").map((one) => one.replace(/^[\s>]+/, "").trimEnd())) {
    const last = blocks.at(-1);
    const isField = labelField(line) !== undefined;
    const isWrapped = last?.kind === "paragraph" && !isField && !OWN_LINE.test(line);
    if (isWrapped) last.text = `${last.text}\n${line}`.slice(0, MAX_PASSAGE);
    else if (BOLD_LINE.test(line) && !/[:：]\*\*$/.test(line) && !isField) {
      blocks.push({ ...toPassage("heading", line), level: BOLD_LEVEL });
    } else blocks.push(toPassage("paragraph", line));
  }
  return blocks;
}

/** A row's file comes first and its line is labelled, so that it reads without its header. */
function convertTable({ children }: Table, sourceOf: (node: Nodes) => string): Passage[] {
  const [header = [], ...body] = children.map((row) =>
    row.children.map((cell) => cell.children.map(sourceOf).join("")),
  );
  // A table of two columns may hold the fields of one finding, one on each row.
  const fields = [header, ...body].map(([name, value]) => `${name}: ${value ?? ""}`);
  if (header.length === 2 && fields.slice(1).filter(labelField).length > body.length / 2) {
    return fields.filter(labelField).map((text) => toPassage("item", text));
  }
  const lineColumn = header.findIndex((cell) => LINE_COLUMN.test(cell));
  const fileColumn = header.findIndex((cell) => FILE_COLUMN.test(cell));
  return body.map((row) => {
    const cells = row.map((cell, at) =>
      at === lineColumn ? cell.replace(/^[`~*]*L?(\d[^`*]*)[`*]*/, "line $1") : cell,
    );
    const place = [fileColumn, lineColumn].flatMap((at) => cells[at] ?? []);
    const rest = cells.filter((_, at) => at !== fileColumn && at !== lineColumn);
    return toPassage("row", `| ${[...place, ...rest].join(" | ")} |`);
  });
}

function nestUnderHeadings(blocks: Block[]): Passage[] {
  const top: Passage[] = [];
  const open: Block[] = [];
  for (const block of blocks) {
    while (block.level !== undefined && (open.at(-1)?.level ?? 0) >= block.level) open.pop();
    (open.at(-1)?.children ?? top).push(block);
    if (block.level !== undefined) open.push(block);
  }
  return top;
}

function toPassage(kind: Passage["kind"], text: string): Passage {
  return { kind, text: text.slice(0, MAX_PASSAGE), children: [] };
}
