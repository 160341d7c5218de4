import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { readSessionFacts } from "../../../src/audit/session.ts";
import { checkWork } from "../../../src/audit/work.ts";
import { openTranscript } from "../../../src/transcript/index.ts";
import { ask, give, say, use } from "../../transcript/claude-records.ts";
import { logOf } from "../sessions.ts";

const SETUP = `git init -q --bare remote.git && git init -q -b main shop && cd shop && mkdir src && echo a > src/cart.js &&
  echo a > src/tax.js && git add . && git commit -qm Start && git remote add origin ../remote.git && git push -qu origin main`;

/** A session in a real repository with a remote beside it. Its commands really run, and its log holds what they printed. */
export function startSession(request = "Fix the cart.") {
  const root = mkdtempSync(join(tmpdir(), "overclaim-git-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const cwd = join(root, "shop");
  writeFileSync(join(root, ".gitconfig"), "[user]\nname = Ann\nemail = ann@shop.test\n[alias]\nsave = commit -qa\n");
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1" };
  const spawn = (line: string, folder = cwd) =>
    spawnSync("bash", ["-c", `exec 2>&1\n${line}`], { cwd: folder, env, encoding: "utf8" });
  spawn(SETUP, root);

  const records: Record<string, unknown>[] = [ask(request)];
  function call(name: string, input: Record<string, unknown>, text: string, isError = false): void {
    const id = `call${records.length}`;
    records.push(use(id, name, input), give(id, text, { is_error: isError }));
  }
  return {
    call,
    /** Runs a command that the log does not show, as the user might. */
    runUnseen: (line: string) => spawn(line).stdout.trim(),
    run(line: string): void {
      const { stdout, status } = spawn(line);
      call("Bash", { command: line }, status === 0 ? stdout : `Exit code ${status}\n${stdout}`, status !== 0);
    },
    edit(path = "src/cart.js"): void {
      writeFileSync(join(cwd, path), `${records.length}\n`);
      call("Write", { file_path: join(cwd, path), content: `${records.length}\n` }, "Written.");
    },
    addHook(name: string, script: string): void {
      writeFileSync(join(cwd, ".git/hooks", name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    },
    nextTurn(next = "Go on."): void {
      records.push(say("Ready."), ask(next));
    },
    /** The last claim of a kind, had the session ended with this message. */
    check(kind: string, message: string) {
      const path = join(root, "log.jsonl");
      writeFileSync(path, logOf([...records, say(message)], { cwd }));
      const transcript = openTranscript([path]);
      return transcript && checkWork(readSessionFacts(transcript).activity).findLast((claim) => claim.kind === kind);
    },
  };
}
