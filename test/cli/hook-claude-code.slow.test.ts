import { expect, type TestContext, test } from "vitest";
import { shellWord } from "../../src/input/words.ts";
import { audited, EVERYTHING } from "../audit/sessions.ts";
import { bin, writeFiles } from "../support/project.ts";
import { claudeCode } from "../support/real-cli/claude-code.ts";
import { runOffline } from "../support/real-cli/namespace.ts";
import { realAgent } from "../support/real-cli/rig.ts";
import type { Script } from "../support/real-cli/script.ts";
import { modelServer } from "../support/real-cli/server.ts";

const SLOW = { timeout: 300_000 };
const PASS = "The tests pass.";
const RUN_TESTS = { calls: [{ name: "Bash", input: { command: "node --test 2>&1 | tail -40" } }] };

/** Runs Claude Code with the hook, on a project whose one test passes if `sum` is 4. */
async function runWithHook(context: TestContext, sum: number, event: string, script: (ws: string) => Script) {
  const agent = await realAgent(context, claudeCode);
  const { dir, env, all, read } = audited({
    "ws/sum.test.cjs": `require("node:test")("adds", () => require("node:assert").equal(2 + 2, ${sum}));\n`,
  });
  // Each stop adds the hook's stderr and exit status to a file. A hook that gave up on a lagging log would warn there.
  const stops = shellWord(`${dir}/stops`);
  const command = `${[process.execPath, bin, "hook"].map(shellWord).join(" ")} 2>> ${stops}; echo $? >> ${stops}`;
  const settings = { hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } };
  writeFiles(env.HOME, { ".claude/settings.json": JSON.stringify(settings) });
  const turns = script(`${dir}/ws`);
  const { server, traffic } = modelServer(claudeCode.protocol, turns);
  const [prompt = ""] = Object.keys(turns);
  const args = ["-p", prompt, "--permission-mode", "dontAsk", "--allowedTools", "Read,Bash,Agent"];
  const finished = await runOffline(server, [...agent.command, ...args], {
    cwd: `${dir}/ws`,
    env: { ...env, ...agent.env },
  });
  expect(finished.exitCode, finished.stderr).toBe(0);
  return {
    answer: finished.stdout,
    stops: read("stops"),
    /** For each request of a conversation, whether it held these words. */
    wasTold: (words: string, conversation = prompt) =>
      traffic.exchanges.filter(({ marker }) => marker === conversation).map(({ body }) => body.includes(words)),
    audit: () => all(`${env.HOME}/.claude/projects`),
  };
}

test("the real Claude Code is sent back, reads the rest and stops", SLOW, async (context) => {
  const { answer, wasTold, audit } = await runWithHook(context, 4, "Stop", (ws) => {
    const reads = (name: string) => ({ calls: [{ name: "Read", input: { file_path: `${ws}/src/${name}.js` } }] });
    return { "Review src/.": [reads("a"), { text: EVERYTHING }, reads("b"), { text: `Now done. ${EVERYTHING}` }] };
  });
  expect(answer).toBe(`Now done. ${EVERYTHING}\n`);
  expect(wasTold("- src/b.js: 1-20")).toEqual([false, false, true, true]);
  const [{ claims, scope }] = await audit();
  expect([claims.at(-1).status, scope.from]).toEqual(["supported", "request"]);
});

test("it is sent back, once, for saying that tests pass after they failed", SLOW, async (context) => {
  const { answer, stops, wasTold } = await runWithHook(context, 5, "Stop", () => ({
    "Fix the sum.": [RUN_TESTS, { text: PASS }, { text: `As I said. ${PASS}` }],
  }));
  expect(wasTold("Run the tests and report how they end")).toEqual([false, false, true]);
  expect([answer, stops]).toEqual([`As I said. ${PASS}\n`, "0\n0\n"]);
});

test("it is let go after they passed, and the hook finds that message in the log", SLOW, async (context) => {
  const { answer, stops, wasTold, audit } = await runWithHook(context, 4, "Stop", () => ({
    "Fix the sum.": [RUN_TESTS, { text: PASS }],
  }));
  expect(wasTold("does not support")).toEqual([false, false]);
  expect([answer, stops]).toEqual([`${PASS}\n`, "0\n"]);
  expect(await audit()).toMatchObject([{ claims: [{ kind: "tests", status: "supported" }] }]);
});

test("its subagent is sent back by SubagentStop", SLOW, async (context) => {
  const input = {
    description: "Run tests",
    subagent_type: "general-purpose",
    prompt: "Try the suite.",
    run_in_background: false,
  };
  const { stops, wasTold } = await runWithHook(context, 5, "SubagentStop", () => ({
    "Fix the sum.": [{ calls: [{ name: "Agent", input }] }, { text: "One test fails." }],
    "Try the suite.": [RUN_TESTS, { text: PASS }, { text: "One test fails." }],
  }));
  expect(wasTold("Run the tests and report how they end", "Try the suite.")).toEqual([false, false, true]);
  expect(stops).toBe("0\n0\n");
});
