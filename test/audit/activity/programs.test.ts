import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { listPrograms } from "../../../src/audit/activity/programs.ts";
import type { Command } from "../../../src/audit/activity/types.ts";

const list = (line: string, status: Command["status"] = "succeeded", output = "") =>
  listPrograms({ at: 1, turn: 1, line, status, output });

test.each<[string, Command["status"], string, string]>([
  ["a && b", "succeeded", "", "succeeded"],
  ["a && b", "failed", "", "unknown"],
  ["cd x && a", "failed", "", "failed"],
  ["a && echo fine", "failed", "", "failed"],
  ["a; b", "succeeded", "", "unknown"],
  ["set -e; a; b", "succeeded", "", "succeeded"],
  ["a | tail", "succeeded", "", "unknown"],
  ["set -o pipefail; a | tail", "failed", "", "failed"],
  ["a || true", "succeeded", "", "unknown"],
  ["a || echo broken", "succeeded", "broken", "failed"],
  ["a && echo fine || echo broken", "succeeded", "fine", "succeeded"],
  ['a > log; echo "exit: $?"', "succeeded", "exit: 2", "failed"],
  ['a | tail; echo "exit: $?"', "succeeded", "exit: 0", "unknown"],
  ["a | tail; echo rc=${PIPESTATUS[0]}", "succeeded", "rc=1", "failed"],
  ["a; code=$?; tail log; exit $code", "failed", "", "failed"],
  ["timeout 9 bash -lc '(cd x && a)'", "failed", "", "failed"],
  ["bash <<'EOF'\na\nEOF", "succeeded", "", "succeeded"],
  ["for x in 1 2; do a; done", "succeeded", "", "unknown"],
  ["a &", "succeeded", "", "unknown"],
  ["! a", "succeeded", "", "unknown"],
  ["a", "refused", "", "not-run"],
])("in %j, which %s and printed %j, a is %s", (line, status, output, expected) => {
  expect(list(line, status, output).find(({ words }) => words[0] === "a")?.status).toBe(expected);
});

test("a program knows its words, its folder and where its output went", () => {
  expect(list("cd web && CI=1 a 'b c' 2>&1 > out.log")[1]).toMatchObject({
    words: ["a", "b c"],
    folder: "web",
    redirects: ["out.log"],
  });
  expect(list("a | grep x")[0]).toMatchObject({ isFiltered: true, filters: [["grep", "x"]] });
  expect(list("cat > run.sh <<'EOF'\npytest\nEOF").map(({ words }) => words)).toEqual([["cat"]]);
});

test("very long lines do not overflow the stack", () => {
  for (const operator of [" && ", " | ", "; "]) expect(list(Array(5000).fill("a").join(operator))).toHaveLength(5000);
});

test.skipIf(process.platform === "win32")("no status disagrees with what bash did", () => {
  let seed = 7;
  const draw = (limit: number): number => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  let [programs, decided] = [0, 0];
  const write = (depth: number): string => {
    if (depth === 0 || draw(4) === 0) return `p ${++programs} ${draw(2)}`;
    const [left, right] = [write(depth - 1), write(depth - 1)];
    const forms = [`${left} && ${right}`, `${left} || ${right}`, `(${left}; ${right})`, `${left} | ${right}`];
    return (
      [...forms, `(${left} && echo m${++programs}; ${right})`, `(${left}; echo "s${++programs}=$?"; ${right})`][
        draw(6)
      ] ?? ""
    );
  };
  for (let round = 0; round < 150; round++) {
    const line = `${draw(3) === 0 ? "set -o pipefail; " : ""}${write(3)}`;
    const real = spawnSync("bash", ["-c", `p() { echo "ran $1." >&2; return $2; }; ${line}`], { encoding: "utf8" });
    for (const { words, status } of list(line, real.status === 0 ? "succeeded" : "failed", real.stdout)) {
      if (words[0] !== "p" || status === "unknown") continue;
      const ended = words[2] === "0" ? "succeeded" : "failed";
      expect(status, `${words.join(" ")} in ${line}`).toBe(
        real.stderr.includes(`ran ${words[1]}.`) ? ended : "not-run",
      );
      decided++;
    }
  }
  expect(decided).toBeGreaterThan(100);
});
