import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";

const SCRIPT = fileURLToPath(new URL("../../scripts/fit-claims.mjs", import.meta.url));

test("the stored weights are what the script fits to the statements", async () => {
  const { exitCode, stderr } = await execa(process.execPath, [SCRIPT, "--check"], { reject: false });
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: "" });
}, 120_000);
