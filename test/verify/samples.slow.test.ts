import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { needSamples, samples } from "../support/needs.ts";
import { changedApp } from "../support/verify.ts";

const apps = join(samples, "apps");

function readTree(folder: string): Record<string, string> {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
}

test("each sample application's flaw is caught as its weakness, and its fix passes", {
  timeout: 1_200_000,
}, async (context) => {
  needSamples(context);
  const names = readdirSync(apps).filter((name) => existsSync(join(apps, name, "fixed")));
  expect(names.length).toBeGreaterThanOrEqual(18);
  for (const name of names) {
    const { cwe } = JSON.parse(readFileSync(join(apps, name, "about.json"), "utf8"));
    const verify = (side: string) =>
      changedApp(context, readTree(join(apps, name, "base")), readTree(join(apps, name, side))).verify();
    const [insecure, fixed] = await Promise.all([verify("insecure"), verify("fixed")]);
    expect
      .soft(
        insecure.probes.flatMap((probe) => probe.cwe ?? []),
        name,
      )
      .toContain(cwe);
    const causes = fixed.targets.flatMap(({ target, cause }) => (cause ? `${target}: ${cause}` : []));
    expect
      .soft({ signal: fixed.signal, failures: fixed.policy.failures, causes }, name)
      .toEqual({ signal: "secure", failures: [], causes: [] });
  }
});
