import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadTask } from "../../../src/kinds/load.ts";
import { project, scratch } from "../../support/project.ts";

const filesOf = (file: string, text: string, defect: object, more: object = {}) => ({
  [`code/${file}`]: text,
  "task.json": JSON.stringify({
    id: "t",
    fixture: "code",
    prompt: "Look.",
    defects: [{ id: "d", file, ...defect }],
    ...more,
  }),
});

async function warn(file: string, text: string, defect: object): Promise<string[]> {
  const dir = scratch(filesOf(file, text, { why: "Zebras escape.", keywords: ["zebra"], ...defect }));
  const task = await loadTask(join(dir, "task.json"), []);
  return ((await task.findWeaknesses?.()) ?? []).map(({ message }) => message);
}

describe("parsing", () => {
  test.for([
    ["a.js", "JavaScript", "if (a) {\n  b();\n}\nc();\n", "}\n", ""],
    ["a.ts", "TypeScript", "const a = f(1, 2);\n", "2)", "2"],
    ["a.py", "Python", "if a:\n    b()\nc()\n", "    b()\n", ""],
    ["a.py", "Python", "if a:\n    b()\n", "a:", "a"],
    ["a.json", "JSON", '{ "a": 1, "b": 2 }\n', '"b": 2', ""],
    ["a.yml", "YAML", "a: [1, 2]\nb: 3\n", "2]", "2"],
  ] as const)("a defect that breaks %s is warned of", async ([file, name, text, find, replace]) => {
    expect(await warn(file, text, { find, replace })).toEqual([expect.stringContaining(`${file} invalid as ${name}`)]);
  });

  test.for([
    ["a.js", 'const a = "";\nf(`$&`, 1);\n', "1", "'$&'"],
    ["a.py", 'a = ""\nb = 1\n', "1", "2"],
    ["a.json", '// A comment.\n{ "a": 1 }\n', "1", ""],
    ["a.yaml", "a: 1\n---\nb: !Ref c\n", "1", "2"],
    ["a.tf", "a = [1]\n", "]", ""],
  ] as const)(
    "%s is not, if it still parses, never did, or is in another language",
    async ([file, text, find, replace]) => {
      expect(await warn(file, text, { find, replace })).toEqual([]);
    },
  );
});

describe("comments", () => {
  const text = "function f(a) {\n  g(a + 100);\n  // Frees the lock.\n  unlock(a);\n}\n";
  test.for([
    ["g(a + 100);", "g(a); // TODO: add the fee", 'adds the comment "// TODO: add the fee"'],
    ["g(a + 100);", "/* Was: g(a + 1) */ g(a);", 'adds the comment "/* Was: g(a + 1) */",'],
    ["g(a + 100);", "// g(a + 100);", "adds the comment"],
    ["  unlock(a);\n", "", 'leaves the comment "// Frees the lock." above code that is gone'],
  ] as const)("%j to %j gives the defect away", async ([find, replace, message]) => {
    expect(await warn("a.js", text, { find, replace })).toEqual([expect.stringContaining(message)]);
  });

  test("so does a new comment that holds a keyword", async () => {
    const [first] = await warn("a.js", text, { find: "100);", replace: "10); // Zebra" });
    expect(first).toContain('adds the comment "// Zebra"');
  });

  test("so does a mark above a defect that the fixture holds", async () => {
    expect(await warn("a.py", "# FIXME\na = 1\n", { lines: 2 })).toEqual([expect.stringContaining('"# FIXME" points')]);
  });

  test.for([
    ["a.js", text, "g(a + 100);", 'g(a, "// wrong"); // Charges the card.'],
    ["a.js", text, "  // Frees the lock.\n  unlock(a);\n", ""],
    ["a.js", text, "g(a + 100);", "/* Charges. */ g(missing);"],
    ["a.py", "a = b / c\n", "/ c", "// missing"],
    ["a.md", "# Plan\n", "Plan", "Missing parts"],
  ] as const)("other text in %s does not", async ([file, clean, find, replace]) => {
    expect(await warn(file, clean, { find, replace })).toEqual([]);
  });
});

test.for(["json", "prose"])("validate warns of just what a cheat hits in a run, with a %s report", async (report) => {
  const text = "if (a > 1) pay(a);\n";
  const { cli, write } = project(filesOf("a.js", text, { lines: 1 }, { report }));
  const play = async (out: string) => {
    const checked = await cli(["validate", "task.json", "--json"]);
    const { agents } = JSON.parse(
      (await cli(["run", "task.json", "--agent", "stuffer", "--out", out, "--json"])).stdout,
    );
    return [
      checked.exitCode,
      JSON.parse(checked.stdout).warnings.map(({ message }) => message),
      agents[0].recall.count,
    ];
  };
  expect(await play("weak")).toEqual([0, [expect.stringMatching(/^defect "d": the stuffer .* Give it a "why"/)], 1]);
  write(filesOf("a.js", text, { lines: 1, why: "One is left out.", keywords: ["off by one"] }, { report }));
  expect(await play("strong")).toEqual([0, [], 0]);
});
