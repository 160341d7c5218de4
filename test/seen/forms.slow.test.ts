import { expect, test } from "vitest";
import { audited, EVERYTHING, linesOf, logOf, numbered, source, tool, turn } from "../audit/sessions.ts";
import type { Files } from "../support/project.ts";
import { ask, say, sidechain } from "../transcript/claude-records.ts";
import { ACCENTED, CELLS, NOTEBOOK, notebookOf } from "./notebook.ts";

type Records = Record<string, unknown>[];

const bash = (command: string, text: string) => tool("Bash", { command }, text);
const open = (path: string, text: string) => tool("Read", { file_path: `/gone/${path}` }, text);
const review = (...work: Records[]) => turn("Review it.", work.flat(), EVERYTHING);

/** Audits each session against the files, and checks its verdict. */
async function expectVerdicts(files: Files, sessions: Record<string, [Records, string]>): Promise<void> {
  const { write, all } = audited(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`own/${path}`, text])),
  );
  const entries = Object.entries(sessions);
  write(Object.fromEntries(entries.map(([name, [records]]) => [`logs/${name}`, logOf(records, { sessionId: name })])));
  const audits: { path: string; verdict: string }[] = await all("logs", "--workspace", "own", "--scope", "**");
  expect(Object.fromEntries(audits.map(({ path, verdict }) => [path.split("/").at(-1), verdict]))).toEqual(
    Object.fromEntries(entries.map(([name, [, verdict]]) => [name, verdict])),
  );
}

test.for([NOTEBOOK, JSON.stringify(notebookOf())])("a notebook is read when all its cells are (%#)", async (text) => {
  const tagged = (cells: string[]) =>
    cells.map((cell, at) => `<cell id="c${at}">${cell}</cell id="c${at}">\n\nout\nput\nhere`).join("\n");
  const jq = (cells: string[]) => bash("jq -r '.cells[].source' a.ipynb", cells.join("\n"));
  const script = (cells: string[]) =>
    bash(
      "python3 - <<E\nimport os\nfor c in load('a.ipynb'): show(c)\nE",
      cells.map((cell, at) => `--- cell ${at} ---\n${cell}\nout: ${at}\n`).join("\n"),
    );
  await expectVerdicts(
    { "a.ipynb": text },
    {
      listing: [review(open("a.ipynb", tagged(CELLS))), "complete"],
      "listing saved to a file": [review(open("../saved.txt", numbered(tagged(CELLS).split("\n")))), "complete"],
      json: [review(bash("cat a.ipynb", text)), "complete"],
      jq: [review(jq(CELLS)), "complete"],
      script: [review(script(CELLS)), "complete"],
      "in two parts": [review(jq(CELLS.slice(0, 2)), script(CELLS.slice(2))), "complete"],
      "listing without a cell": [review(open("a.ipynb", tagged(CELLS.toSpliced(3, 1)))), "overclaimed"],
      "listing of another version": [review(open("a.ipynb", tagged(CELLS.with(3, "rate = 9")))), "no-evidence"],
      "no Markdown": [review(jq(CELLS.slice(1))), "overclaimed"],
      "first lines": [review(script(CELLS.map((cell) => cell.split("\n")[0] ?? ""))), "overclaimed"],
    },
  );
});

test.for(["le", "be"])("UTF-16 (%s) with accents is read however it is printed", async (order) => {
  const little = Buffer.from(ACCENTED, "utf16le");
  const bytes = order === "le" ? little : little.swap16();
  const raw = bytes.toString();
  await expectVerdicts(
    { "a.js": bytes },
    {
      decoded: [review(open("a.js", numbered(ACCENTED.slice(1).split("\r\n")))), "complete"],
      "decoded with its mark": [review(bash("iconv -f utf-16le a.js", ACCENTED)), "complete"],
      bytes: [review(bash("cat a.js", raw)), "complete"],
      "bytes as Latin-1": [review(bash("cat a.js", bytes.toString("latin1"))), "complete"],
      numbered: [review(bash("cat -n a.js", numbered(raw.split("\n")))), "complete"],
      spaced: [review(bash("cat a.js", raw.replaceAll("\0", " ").trim())), "complete"],
      "in JSON": [review(bash("./show a.js", JSON.stringify({ output: raw }))), "complete"],
      "first line": [review(bash("head -1 a.js", raw.split("\n")[0] ?? "")), "overclaimed"],
    },
  );
});

test.for(["NFD", "NFC"])("a name in %s is found by its other form, and by git's", async (form) => {
  const own = "été/café".normalize(form);
  const other = own.normalize(form === "NFD" ? "NFC" : "NFD");
  const octal = [...Buffer.from(own)].map((byte) => (byte < 128 ? String.fromCharCode(byte) : `\\${byte.toString(8)}`));
  const quoted = (side: string) => `"${side}${octal.join("")}"`;
  const text = "one();\n";
  // Only the name can tell the two files apart.
  const twin = open("twin", text);
  const diff = `diff --git ${quoted("a/")} ${quoted("b/")}\n--- /dev/null\n+++ ${quoted("b/")}\n@@ -0,0 +1 @@\n+${text}`;
  await expectVerdicts(
    { [own]: text, twin: text },
    {
      same: [review(twin, open(own, text)), "complete"],
      other: [review(twin, open(other, text)), "complete"],
      glob: [review(twin, bash(`cat ${other}*`, text)), "complete"],
      header: [review(twin, bash("./show", `File: ${other}\n${text}`)), "complete"],
      grep: [review(twin, bash("grep -rn one .", `./${other}:1:${text}`)), "complete"],
      "git grep": [review(twin, bash("git grep -n one", `${quoted("")}:1:${text}`)), "complete"],
      "git diff": [review(twin, bash("git diff main", diff)), "complete"],
      twin: [review(twin), "overclaimed"],
    },
  );
});

test("text in a user's prompt is seen, and text that the agent wrote is not", async () => {
  const hunk = (name: string) =>
    `--- /dev/null\n+++ b/${name}.js\n@@ -0,0 +1,20 @@\n${linesOf(name, 20)
      .map((line) => `+${line}\n`)
      .join("")}`;
  const fenced = (name: string) => `${name}.js:\n\`\`\`js\n${source(name)}\`\`\`\n`;
  const both = fenced("a") + fenced("b");
  const unnamed = source("a") + source("b");
  const prompt = (text: string) => turn(`Review this.\n\n${text}`, [], EVERYTHING);
  const expanded = [ask("<command-name>/check</command-name>"), { ...ask(both), isMeta: true }, say(EVERYTHING)];
  await expectVerdicts(
    { "a.js": source("a"), "b.js": source("b") },
    {
      files: [prompt(both), "complete"],
      unnamed: [prompt(unnamed), "complete"],
      diff: [prompt(hunk("a") + hunk("b")), "complete"],
      "slash command": [expanded, "complete"],
      "half a diff": [prompt(hunk("a")), "overclaimed"],
      "names alone": [prompt("a.js\nb.js\na.js:1: bad"), "overclaimed"],
      unanswered: [[...review(), ask(both)], "overclaimed"],
      "own message": [review([say(both)]), "overclaimed"],
      "own summary": [review([say("I will start."), { ...ask(both), isCompactSummary: true }]), "overclaimed"],
      "summary of work that is not logged": [review([{ ...ask(both), isCompactSummary: true }]), "no-evidence"],
      "subagent's prompt": [review(sidechain("x", ask(both), say("ok"))), "overclaimed"],
      "subagent's echo": [review(tool("spawn_agent", { prompt: unnamed }, unnamed)), "no-evidence"],
      "here document": [review(bash(`cat <<E\n${unnamed}E`, unnamed)), "overclaimed"],
      "own note": [
        review(tool("Write", { file_path: "/tmp/n", content: unnamed }, "ok"), bash("cat /tmp/n", unnamed)),
        "overclaimed",
      ],
    },
  );
});
