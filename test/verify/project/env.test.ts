import { expect, test } from "vitest";
import { isExampleEnvFile, isRealEnvFile } from "../../../src/verify/project/env-files.ts";
import { readExampleEnv } from "../../../src/verify/project/example-env.ts";
import { fillMissingVariables } from "../../../src/verify/project/missing-env.ts";
import { findDjango, findPythonHome } from "../../../src/verify/project/python.ts";
import { readChangeSource } from "../../../src/verify/targets/change-source.ts";
import { scratch } from "../../support/project.ts";

const makeTree = (files: Record<string, string>) => ({ folder: scratch(files), files: Object.keys(files) });
const NONE = { folder: "", files: [] };

test.for([
  [
    ".env.example .env.sample .env.template .env.dist .example.env sample.env env.example a/.env.local.example",
    true,
    false,
  ],
  [
    ".env .env.local .env.production api/.env.test prod.env .envrc .env-dev app.env.local prod.env.bak env.production",
    false,
    true,
  ],
  ["env.py .env.ts env.example.js environment.yml env.json app.env.ts env.test.yaml example.txt", false, false],
] as const)("%s: example %s, real %s", ([names, example, real]) => {
  for (const name of names.split(" "))
    expect([name, isExampleEnvFile(name), isRealEnvFile(name)]).toEqual([name, example, real]);
});

test("a target gets the examples of the folders above it, less what is empty or loads code", () => {
  const tree = makeTree({
    ".env.example": `\ufeff# a=b\r\nREGION=north\r\nexport HOST='db' # where\r\nDSN=x://\${HOST}/\${NAME:-shop}\r\nSMTP=\r\nENV=dev\r\n`,
    "api/.env.sample": "REGION=south\nLD_PRELOAD=./a.so\nNODE_OPTIONS=-r ./a\nPYTHONPATH=.\nPATH=.\nlast=1",
    "docker/.env.example": "OTHER=1\n",
  });
  const expected = { REGION: "south", HOST: "db", DSN: "x://db/shop", ENV: "dev", last: "1" };
  expect(readExampleEnv(tree, NONE, "api/app.py")).toEqual(expected);
});

test("a stand-in key is made long, and a real .env gives no value", () => {
  const real = makeTree({ ".env": "SESSION_SECRET=the-real-one-which-is-longer-than-32-bytes\nREGION=real\n" });
  const env = readExampleEnv(makeTree({ ".env.example": "JWT_SECRET=change-me\n" }), real, "app.js");
  const key = expect.stringMatching(/^[\da-f]{64}$/);
  expect(env).toEqual({ JWT_SECRET: key, SESSION_SECRET: key });
  const change = { root: real.folder, files: [".env"], before: [], after: [] };
  expect(readChangeSource(change, "after", ".env")).toBeUndefined();
});

test.for([
  ["KeyError: 'APP_PORT'", { APP_PORT: "8000" }],
  ["Error: HTTP_ERROR, the variable REGION is required", { REGION: "placeholder" }],
  ["ValidationError: 1 error\nhost\n  Field required [type=missing]", { HOST: "localhost", SHOP_HOST: "localhost" }],
  ["ValueError: APP_PORT is too high", {}],
  ["KeyError: 'LD_PRELOAD'", {}],
  ["KeyError: 'GIVEN'", {}],
] as const)("the placeholders for %j", ([error, expected]) => {
  const tree = makeTree({
    "a.py": 'os.environ["APP_PORT"], os.environ["LD_PRELOAD"], os.environ["GIVEN"]\n',
    "b.py": 'class Settings(BaseSettings):\n    model_config = dict(env_prefix="shop_")\n    host: str\n',
    "c.js": "const { REGION } = process.env;\n",
  });
  expect(fillMissingVariables(error, tree, { GIVEN: "1" })).toEqual(expected);
});

test("Django's settings are those of the target's own sub-project", () => {
  const manage =
    '# DJANGO_SETTINGS_MODULE = "old"\nos.environ.setdefault(\n    "DJANGO_SETTINGS_MODULE",\n    "demo.dev",\n)\n';
  const tree = makeTree({ "pyproject.toml": "", "lib/a.py": "", "demo/manage.py": manage, "demo/shop/views.py": "" });
  expect(["lib/a.py", "demo/shop/views.py"].map((file) => findPythonHome(tree, file))).toEqual([".", "demo"]);
  expect(findDjango(tree, ".", {})).toBeUndefined();
  expect(findDjango(tree, "demo", {})).toEqual({ settings: "demo.dev" });
  expect(findDjango(tree, "demo", { DJANGO_SETTINGS_MODULE: "demo.ci" })).toEqual({ settings: "demo.ci" });
});
