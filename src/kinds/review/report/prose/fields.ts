/** What a label such as `File:` or `Impact:` introduces. A finding has one file, one line and one problem. */
export type Field = "file" | "line" | "problem" | "detail" | "remedy";

const LABELS: [Field, string][] = [
  ["file", String.raw`(?:affected )?(?:files?(?:\(s\))?|path|locations?)|where|文件|位置`],
  ["line", String.raw`lines?(?:\(s\))?|行号`],
  ["problem", "issue|problem|bug|finding|title|what|问题"],
  [
    "detail",
    "severity|priority|confidence|category|type|description|details?|explanation|impact|risk|effect|consequences?|why(?: it matters)?|(?:root )?cause|evidence|example|scenario|expected|actual|code|see(?: also)?|references?|source|严重程度|描述|影响|原因",
  ],
  [
    "remedy",
    "(?:suggested |recommended |proposed |how to )?fix|suggestion|recommendation|remediation|建议|修复(?:建议)?",
  ],
];
const PATTERNS = LABELS.map(([field, names]) => ({
  field,
  pattern: new RegExp(String.raw`^[^\p{L}\p{N}\x60]{0,12}(?:${names})[*_]*(?:[:：]|$)`, "iu"),
}));

/** The field that a line or a heading is labelled as. */
export function labelField(text: string): Field | undefined {
  return PATTERNS.find(({ pattern }) => pattern.test(text))?.field;
}
