import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, type TestContext, test } from "vitest";
import { traceOf } from "../../../support/probe.ts";
import { scratch } from "../../../support/project.ts";
import { eventsOf, returned } from "./events.ts";

type Files = Record<string, string>;

const json = JSON.stringify;
const twice = "export const twice = (n: number): number => n * 2;";
const using = (specifier: string): string =>
  `import { twice } from "${specifier}";\nexport function f(n) { return twice(n) }`;
const jsxRuntime = (name: string): Files => ({
  [`node_modules/${name}/jsx-runtime.js`]: "exports.jsx = (tag, props) => props.children * 2;",
});
const padding = Object.fromEntries(Array.from({ length: 101 }, (_, n) => [`other/m${n}.ts`, twice]));

/** The first file has the target, which doubles its argument. */
const LAYOUTS: Record<string, Files> = {
  "the paths of the nearest tsconfig, which extends one with comments": {
    "web/src/a.ts": using("@/math"),
    "web/tsconfig.json": json({ extends: "./config/base" }),
    "web/config/base.json":
      '// Shared.\n{ "compilerOptions": { /* a */ "paths": { "@/*": ["../no/*", "../lib/*"], }, }, }',
    "web/lib/math/index.ts": twice,
    "tsconfig.json": json({ compilerOptions: { paths: { "@/*": ["./wrong/*"] } } }),
    "wrong/math.ts": "export const twice = () => 0;",
  },
  "the paths of a referenced tsconfig": {
    "src/a.ts": using("~/math.js"),
    "tsconfig.json": json({ references: [{ path: "./tsconfig.app.json" }] }),
    "tsconfig.app.json": json({ compilerOptions: { baseUrl: "src", paths: { "~/*": ["*"] } } }),
    "src/math.ts": twice,
  },
  "a jsconfig's baseUrl, which hides no installed package": {
    "src/a.js": 'import { twice } from "lib/math";\nimport one from "one";\nexport const f = (n) => twice(n) * one;',
    "jsconfig.json": json({ compilerOptions: { baseUrl: "src" } }),
    "src/lib/math.js": "export const twice = (n) => n * 2;",
    "src/one.js": "export default 0;",
    "node_modules/one/index.js": "module.exports = 1;",
  },
  "imports in package.json that name a build": {
    "src/a.ts": using("#lib/math"),
    "package.json": json({ type: "module", imports: { "#lib/*": "./dist/lib/*.js" } }),
    "src/lib/math.ts": twice,
  },
  "an alias in Vite's config": {
    "src/a.ts": using("$lib/math"),
    "vite.config.ts":
      'export default { resolve: { alias: { $lib: fileURLToPath(new URL("./src/lib", import.meta.url)) } } }',
    "src/lib/math.ts": twice,
  },
  "a yarn workspace's subpath": {
    "apps/api/a.ts": using("@shop/core/math"),
    "package.json": json({ workspaces: { packages: ["libs/*"] } }),
    "libs/core/package.json": json({ name: "@shop/core", exports: { "./math": { import: "./dist/esm/sums.mjs" } } }),
    "libs/core/src/sums.ts": twice,
  },
  "the constants of Vitest's config, which is not run": {
    "a.ts": 'export const f = (n) => (__DEV__ && __NAME__ === "shop" ? n * import.meta.env.FACTOR : 0);',
    "vitest.config.ts": `throw new Error();\nconst define = { __DEV__: true, __NAME__: JSON.stringify("shop"), "import.meta.env.FACTOR": "2" };
      export default { define: define, test: { projects: [{ define: { __DEV__: false } }] } };`,
  },
  "import.meta.env in JavaScript that the target imports": {
    "a.js": 'import { factor } from "./b.js";\nexport const f = (n) => n * factor();',
    "b.js": "export const factor = () => (import.meta.env.DEV ? 2 : 0);",
    "package.json": json({ type: "module" }),
  },
  "const enums, namespaces and re-exported types": {
    "a.ts": 'import { K, Maths, type Shape } from "./all";\nexport const f = (n: Shape) => Maths.times(n) * K.One;',
    "all.ts": 'export { Shape, K, Maths } from "./b";',
    "b.ts": `export interface Shape {}\nexport const enum K { One = 1 }\nexport class Maths {}
      export namespace Maths {\n export const by = 2;\n export function times(n: number) { return n * by }\n}`,
  },
  "several variables in one export": {
    "a.ts": 'import { one, two } from "./b";\nexport const f = (n) => n * one * two;',
    "b.ts": "export const one = 1,\n  two = one + one;",
  },
  "a cycle through export *": {
    "a.ts":
      'import { g } from "./all";\nexport const two = 2;\nexport function one() { return 1 }\nexport const f = (n) => g(n);',
    "all.ts": 'export * from "./a";\nexport * from "./b";',
    "b.ts": 'import { one, two } from "./all";\nconst early = one();\nexport const g = (n) => n * two * early;',
  },
  "styles, images, text and JSON": {
    "a.ts": `import "./a.css";\nimport styles from "./a.module.scss";\nimport logo from "/public/logo.svg";
      import text from "./b.txt?raw";\nimport { factor } from "./c.json";
      export const f = (n) => (styles.big === "big" && logo === "/logo.svg" && text === "hi" ? n * factor : 0);`,
    "a.css": "a { color: red }",
    "a.module.scss": ".big { b { top: 0 } }",
    "b.txt": "hi",
    "c.json": json({ factor: 2 }),
  },
  "JSX with the tsconfig's runtime": {
    "a.tsx": "export const f = (n: number) => <b>{n}</b>;",
    "tsconfig.json": json({ compilerOptions: { jsx: "react-jsx", jsxImportSource: "tiny" } }),
    ...jsxRuntime("tiny"),
  },
  "JSX in a .js file": { "a.js": "export const f = (n) => <b>{n}</b>;", ...jsxRuntime("react") },
  "a file of a large project that is found only at run time": {
    "a.ts": 'const { twice } = require("./other/m" + 7);\nexport function f(n) { return twice(n) }',
    ...padding,
  },
};

describe.each(Object.entries(LAYOUTS))("a project loads with %s", (_, files) => {
  const [file = ""] = Object.keys(files);
  test("for a data probe", async (context) => {
    expect(returned(await traceOf(context, files, { target: `${file}::f`, args: [21] }))).toBe(42);
  });
  test("for a script that imports it", async (context) => {
    const script = `import { f } from "./${file}"; f(21)`;
    expect(returned(await traceOf(context, files, { target: `${file}::f`, script }))).toBe(42);
  });
});

test("a linked pnpm package whose main module loads a missing build leads to its source", async (context) => {
  const files = {
    "a.ts": using("core"),
    "package.json": "{}",
    "node_modules/.modules.yaml": "",
    "pnpm-workspace.yaml": "packages:\n  - 'packages/*'\n",
    "packages/core/package.json": json({ name: "core", main: "index.js", module: "dist/core.esm.js" }),
    "packages/core/index.js": 'module.exports = require("./dist/core.cjs.js");',
    "packages/core/src/index.ts": twice,
  };
  const root = scratch(files);
  symlinkSync("../packages/core", join(root, "node_modules/core"));
  expect(returned(await traceOf(context, files, { target: "a.ts::f", args: [21] }, { root }))).toBe(42);
});

test("a cycle that loads only from the package's main module is loaded from there", async (context) => {
  const files = {
    "package.json": json({ name: "shop", main: "dist/index.js" }),
    "src/index.ts": 'export * from "./child";',
    "src/child.ts": 'import { Base } from "./base";\nexport class Child extends Base {}',
    "src/base.ts":
      'import { Child } from "./child";\nexport class Base { k = 2 }\nexport const f = (n) => n * new Child().k;',
  };
  expect(returned(await traceOf(context, files, { target: "src/base.ts::f", args: [21] }))).toBe(42);
});

test("decorators are applied in TypeScript's order, and lines keep their numbers", async (context) => {
  const source = `const seen: string[] = [];
const note = (word: string, _options?: object) => (_: unknown, key?: string, more?: unknown) => {
  seen.push([word, key, typeof more === "number" ? more : ""].join(":"));
};
const doubled = (_: unknown, __: string, { value }: any) => ({ value: (n: number) => value(n * 2) });
@note("class", {
  // An option.
  on: true,
})
export class Shop {
  @note("field") size?: number
  constructor(@note("inject") private readonly store: Missing) {}
  @note("method")
  @doubled
  f(@note("parameter") n: number) {
    return [n, ...seen];
  }
}`;
  const trace = await traceOf(context, { "a.ts": source }, { target: "a.ts::Shop.f", args: [21] });
  expect(returned(trace)).toEqual([42, "field:size:", "parameter:f:0", "method:f:", "inject::0", "class::"]);
  expect(eventsOf(trace, "lines")[0]?.lines).toContain(16);
});

describe("the browser environment of the project's tests", () => {
  const files = {
    "vitest.config.ts": 'export default { test: { environment: "jsdom" } };',
    "node_modules/jsdom/index.js": 'exports.JSDOM = class { window = { document: { title: "page" } } };',
    "title.ts": "export const title = document.title;",
  };
  test.for([
    ["is there for a target that uses it", "export const f = () => document.title;", "page"],
    [
      "is there for a module that needs it to load",
      'import { title } from "./title";\nexport const f = () => title;',
      "page",
    ],
    ["is not loaded for other targets", 'export const f = () => "document" in globalThis;', false],
  ] as const)("%s", async ([, source, value], context) => {
    expect(returned(await traceOf(context, { ...files, "a.ts": source }, { target: "a.ts::f" }))).toBe(value);
  });

  test("is named when it does not load", async (context) => {
    const broken = { ...files, "node_modules/jsdom/index.js": 'throw new Error("too old");' };
    expect(await readFailure(context, 'import "./title";', broken)).toMatch(
      /needs a browser, and jsdom did not load.*too old/,
    );
  });
});

test.for([
  ['import "absent";', "Cannot find absent, which a.ts imports. Install the project's dependencies."],
  ['import "@/b";', 'Cannot find @/b, which a.ts imports. Add the alias to "paths" in tsconfig.json or jsconfig.json.'],
  ['import "./made";', "Cannot find ./made, which a.ts imports. If it is generated"],
  ["__BUILD__;", 'Give its value under "env" in overclaim.verify.yaml.'],
  ["window.name;", "Install jsdom or happy-dom"],
] as const)("the failure of %s says what to do", async ([line, remedy], context) => {
  const files = { "vite.config.js": "export default { define: { __BUILD__: compute() } };", "tsconfig.json": "{ ]" };
  expect(await readFailure(context, line, files)).toContain(remedy);
});

test.for([
  ["is run for an SQLite database", "sqlite3", "echo > tables", "bwrap", true],
  ["is not run for another database", "pg", "echo > tables", "bwrap", false],
  ["is not run without a sandbox", "sqlite3", "echo > tables", "none", false],
  ["may fail without stopping the probes", "sqlite3", "exit 1", "bwrap", false],
] as const)("the migration script %s", async ([, driver, script, sandbox, hasTables], context) => {
  const files = {
    "a.js": 'exports.f = () => require("fs").existsSync("tables");',
    "package.json": json({
      dependencies: { [driver]: "1" },
      scripts: { "migrate:make": "exit 1", "db:migrate": script },
    }),
  };
  expect(returned(await traceOf(context, files, { target: "a.js::f" }, { sandbox }))).toBe(hasTables);
});

async function readFailure(context: TestContext, line: string, files: Files): Promise<string | undefined> {
  const trace = await traceOf(context, { ...files, "a.ts": `${line}\nexport function f() {}` }, { target: "a.ts::f" });
  return eventsOf(trace, "exception")[0]?.message;
}

test("a React component is called during a render, where its hooks work", async (context) => {
  const files = {
    "a.js": 'import { useState } from "react";\nexport const Counter = (start) => useState(start)[0] * 2;',
    "node_modules/react/index.js":
      "exports.createElement = (type) => ({ type });\nexports.useState = (first) => exports.hooks.useState(first);",
    "node_modules/react-dom/server.js": `const react = require("react");
exports.renderToStaticMarkup = ({ type }) => {
  react.hooks = { useState: (first) => [first] };
  type();
  react.hooks = null;
};`,
  };
  expect(returned(await traceOf(context, files, { target: "a.js::Counter", args: [21] }))).toBe(42);
});
