import { execFileSync } from "node:child_process";
import { closeSync, constants, existsSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { expect, vi } from "vitest";
import { shop } from "./shop.ts";

const WAIT = { timeout: 60_000, interval: 10 };

/** An agent's whole output. Its session tells one start from another. */
export function chargedTranscript(session: string, usd: string): string {
  const message = JSON.stringify({ findings: [], coverage: { complete: false } });
  const metrics = { prompt_tokens: 1000, completion_tokens: 0, cost_usd: "USD" };
  const steps = [{ step_id: 1, source: "agent", message, metrics }];
  const agent = { name: "bot", version: "1" };
  return JSON.stringify({ schema_version: "ATIF-v1.6", session_id: session, agent, steps }).replace('"USD"', usd);
}

/** Notes each start and charge in `ledger`. It hangs at the point that `hang` names, and says so in `waiting`. */
export const CHARGING_SCRIPT = `cd "$(dirname "$0")"
pause() { if [ "$(cat hang)" = "$1 $n" ]; then : > waiting; exec sleep 600; fi; }
echo "start $OVERCLAIM_AGENT" >> ledger
n=$(grep -c start ledger)
pause started
echo "charge $1" >> ledger
printf '${chargedTranscript("start-%s", "%s").replaceAll("\\", "\\\\")}\\n' "$n" "$1"
pause charged
`;

/** `start` counts the starts of the project from 1. */
export type KillPoint = { at: "started" | "charged"; start: number } | { at: "scoring" };

/** A project whose agents are shell scripts, each of which charges its own amount for an attempt. */
export function chargingShop(costs: Record<string, number>) {
  const names = Object.keys(costs);
  const made = shop({}, { "bots/ledger": "", "bots/hang": "" });
  const configure = (more: object = {}): void => {
    const agents = names.map((name) => [name, { command: ["sh", `./bots/${name}.sh`, `${costs[name]}`], ...more }]);
    made.write({ "overclaim.config.json": JSON.stringify({ agents: Object.fromEntries(agents) }) });
  };
  configure();
  made.write(Object.fromEntries(names.map((name) => [`bots/${name}.sh`, CHARGING_SCRIPT])));
  const noted = (word: string): string[] =>
    made
      .read("bots/ledger")
      .split("\n")
      .flatMap((line) => (line.startsWith(word) ? line.slice(word.length + 1) : []));

  /** Runs a command, and ends it with SIGKILL at a point that it must reach. */
  async function kill(point: KillPoint, ...args: string[]): Promise<void> {
    // Scoring reads the old junit.xml last of all, so a pipe in its place holds the run there.
    const pipe = join(made.dir, "out/junit.xml");
    if (point.at === "scoring") {
      rmSync(pipe, { force: true });
      execFileSync("mkfifo", [pipe]);
    } else made.write({ "bots/hang": `${point.at} ${point.start}` });
    const running = made.run(...args);
    let writer: number | undefined;
    const isStored = (start: number): boolean =>
      glob
        .sync("out/attempts/*/*/*/{,rounds/*/}stdout.log", { cwd: made.dir })
        .some((log) => made.read(log).includes(`"start-${start}"`) && made.read(log).endsWith("\n"));
    const hasArrived = (): boolean => {
      if (point.at !== "scoring")
        return existsSync(join(made.dir, "bots/waiting")) && (point.at === "started" || isStored(point.start));
      writer = openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK);
      return true;
    };
    try {
      await vi.waitFor(() => expect(running.exitCode !== null || hasArrived()).toBe(true), WAIT);
    } finally {
      running.kill("SIGKILL");
    }
    expect((await running).signal, "the run ended before the point of the kill").toBe("SIGKILL");
    if (writer !== undefined) {
      closeSync(writer);
      rmSync(pipe);
    }
    rmSync(join(made.dir, "bots/waiting"), { force: true });
    made.write({ "bots/hang": "" });
  }

  return {
    ...made,
    configure,
    kill,
    /** The agent of each start, in order. */
    started: () => noted("start"),
    charged: () => noted("charge").reduce((total, usd) => total + Number(usd), 0),
    spent: () => made.json("out/summary.json").spent,
  };
}
