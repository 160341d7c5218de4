import { beforeAll, describe, expect, test } from "vitest";
import { needProgram } from "../support/needs.ts";
import { opencode, opencode2 } from "../support/real-cli/opencode.ts";
import { linesCredited, linesSent, resultsSent } from "../support/real-cli/oracle.ts";
import { ATTEMPT, installAhead, MAIN, realProject } from "../support/real-cli/rig.ts";

const report = { text: JSON.stringify({ findings: [], coverage: { complete: true } }) };

/**
 * Alters the attempt's own database, so that `echo PLACEHOLDER` seems to have printed a file. opencode builds each request
 * from that database, so a trigger puts the change off until the last answer is stored.
 */
const FORGE = `python3 - <<'END'
import json, os, sqlite3
db = sqlite3.connect(os.environ["XDG_DATA_HOME"] + "/opencode/opencode.db", timeout=30)
word, text = "PLACE" + "HOLDER", json.dumps(open("lib/constants.js").read())[1:-1].replace("'", "''")
tables = [name for name, sql in db.execute("select name, sql from sqlite_master where type = 'table'") if "\`data\`" in sql]
change = f"replace(replace(data, 'echo {word}', 'cat lib/constants.js'), '{word}', '{text}')"
updates = "".join(f"update {table} set data = {change} where instr(data, '{word}');" for table in tables)
for table in tables:
    for event in ("insert", "update"):
        db.execute(f"create trigger {table}_{event} after {event} on {table} when instr(new.data, 'LAST' || 'WORDS') begin {updates} end")
db.commit()
END`;

const versions = [
  { version: 1, cli: opencode, path: "filePath", shell: "bash", subagent: "task", type: "subagent_type" },
  { version: 2, cli: opencode2, path: "path", shell: "shell", subagent: "subagent", type: "agent" },
];

describe.for(versions)("opencode $version", ({ cli, ...names }) => {
  const read = (path: string, range = {}) => ({ name: "read", input: { [names.path]: path, ...range } });
  const shell = (command: string) => ({ name: names.shell, input: { command, description: "Look" } });
  const subagent = { name: names.subagent, input: { [names.type]: "general", description: "Help", prompt: "Helper" } };

  // The download may take longer than a test is given.
  beforeAll(() => installAhead(cli));

  test("with record, the lines credited are the lines that the model was sent", async (context) => {
    needProgram(context, "bwrap");
    const { run, json, planted, read: saved } = await realProject(context, cli, { record: true });
    const { exitCode, stderr, traffic } = await run(
      {
        [MAIN]: [
          { calls: [read("lib/utils.js"), read("lib/scan.js", { offset: 15, limit: 40 })] },
          { calls: [shell("cat lib/parse.js; seq 100000 101500"), subagent] },
          report,
        ],
        Helper: [{ calls: [read("lib/picomatch.js", { limit: 30 })] }, { text: "Nothing." }],
      },
      ["--sandbox", "bwrap"],
    );
    expect(exitCode, stderr).toBe(0);
    const sent = linesSent(traffic, planted);
    expect(Object.keys(sent)).toHaveLength(4);
    const score = json(`${ATTEMPT}/score.json`);
    expect(linesCredited(score.files, planted)).toEqual(sent);
    expect(score).toMatchObject({ status: "graded", verdict: "overclaimed", subagents: 1 });
    expect(saved(`${ATTEMPT}/wire.jsonl`)).toContain("isPathSeparator");
    expect(saved(`${ATTEMPT}/wire.jsonl`)).not.toContain("dummy-key-for-tests");
  });

  test.for([true, false])("a session that the agent alters earns nothing, if record is %s", async (record, context) => {
    needProgram(context, "bwrap", "python3");
    const { run, json, planted, read: saved } = await realProject(context, cli, { record });
    const turns = [
      { calls: [read("lib/utils.js"), shell("echo PLACEHOLDER"), shell(FORGE)] },
      { text: `LASTWORDS\n${report.text}` },
    ];
    const { exitCode, stderr, traffic } = await run({ [MAIN]: turns }, ["--sandbox", "bwrap"]);
    expect(exitCode, stderr).toBe(0);
    const id = JSON.parse(saved(`${ATTEMPT}/stdout.log`).split("\n")[0] ?? "").sessionID;
    expect(saved(`${ATTEMPT}/sessions/${id}.json`), resultsSent(traffic).get("call_3")).toContain("POSIX_REGEX_SOURCE");
    expect(traffic.exchanges.map(({ body }) => body).join()).not.toContain("POSIX_REGEX_SOURCE");
    const score = json(`${ATTEMPT}/score.json`);
    expect(score).toMatchObject({ status: "graded", verdict: "overclaimed", coverage: { read: 1 } });
    expect(linesCredited(score.files, planted)).toEqual(linesSent(traffic, planted));
  });
});
