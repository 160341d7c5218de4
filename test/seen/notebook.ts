export const CELLS = [
  '# Café sales\n\nSome "notes".',
  "import os\n\ndef total(rows):\n    return sum(rows)",
  "total([1, 2])",
  "rate = 0.2\nprint(rate)",
  "total([1, 2])",
];

/** The first cell is Markdown. The second has most of the file's lines, as its output. */
export function notebookOf(cells = CELLS): object {
  const text = Array.from({ length: 900 }, (_, at) => `row ${at}\n`);
  return {
    cells: cells.map((source, at) => ({
      cell_type: at === 0 ? "markdown" : "code",
      id: `c${at}`,
      metadata: { source: "not a cell's" },
      ...(at > 0 && {
        execution_count: at,
        outputs: at === 1 ? [{ output_type: "stream", name: "stdout", text }] : [],
      }),
      source: at === 3 ? source : source.split(/(?<=\n)/),
    })),
    metadata: { language_info: { name: "python" } },
    nbformat: 4,
    nbformat_minor: 5,
  };
}

export const NOTEBOOK = `${JSON.stringify(notebookOf(), null, 1)}\n`;

export const ACCENTED =
  '\uFEFFconst a = "café";\r\n// naïve — “quoted” € 上\r\n\r\nconst ü = "Łódź";\r\nif (ü) {\r\n};\r\n';
