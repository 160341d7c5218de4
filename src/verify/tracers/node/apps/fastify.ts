import type { RouteField } from "../../../request.ts";
import { type Callable, field } from "../hook.ts";
import { isObject } from "../value.ts";
import { readSchemaFields } from "./fastify-schema.ts";
import {
  type Answer,
  type Application,
  CLIENT_ADDRESS,
  chooseMethods,
  type DeclaredRoute,
  type Framework,
  findProjectCaller,
} from "./framework.ts";
import { callMethod } from "./packages.ts";
import { parseRoutePath } from "./route-path.ts";
import { signIn } from "./sign-in.ts";

/** `scope` is the instance that the route's plugin was given, which has its own hooks and schemas. */
type Registered = { scope: object; options: Record<string, unknown>; url: unknown; site: DeclaredRoute["site"] };
type Injected = { statusCode: number; headers: Record<string, unknown>; payload: string };

const HOOKS = ["onRequest", "preParsing", "preValidation", "preHandler", "preSerialization", "onSend"];

export const fastify: Framework = {
  name: "fastify",
  watch(created, isSignedIn) {
    process.getBuiltinModule("node:diagnostics_channel").subscribe("fastify.initialization", (message) => {
      const app = field(message, "fastify") as object;
      replaceListen(app);
      for (const name of isSignedIn ? ["onRequest", "preValidation"] : []) {
        callMethod(app, "addHook", name, async (request: unknown) => signIn(request));
      }
      created(describeApplication(app));
    });
  },
  async mountPlugin(exports, plugin) {
    const app = (exports as Callable)();
    const parseForm = async (_: unknown, text: string) => Object.fromEntries(new URLSearchParams(text));
    callMethod(app, "register", plugin);
    // A plugin that brings its own parser for forms could not replace one for the exact type.
    callMethod(app, "addContentTypeParser", /^application\/x-www-form-urlencoded/, { parseAs: "string" }, parseForm);
  },
};

function replaceListen(app: object): void {
  Reflect.set(app, "listen", (...args: unknown[]) => {
    const callback = args.find((each) => typeof each === "function") as Callable | undefined;
    const address = Promise.resolve(callMethod(app, "ready")).then(() => {
      callMethod(field(app, "server"), "listen");
      return "http://localhost";
    });
    return callback ? void address.then((text) => callback(null, text), callback) : address;
  });
}

function describeApplication(app: object): Application {
  const registered: Registered[] = [];
  callMethod(app, "addHook", "onRoute", function (this: object, options: Registered["options"]) {
    // Fastify changes the URL afterwards, to add the same route with a last slash.
    registered.push({ scope: this, options, url: options.url, site: findProjectCaller() });
  });
  return {
    start: async () => void (await callMethod(app, "ready")),
    listRoutes: () => registered.flatMap(describeRoutes),
    async send({ method, url, headers, base64Body }) {
      const payload = base64Body ? Buffer.from(base64Body, "base64") : undefined;
      const options = { method, url, headers: Object.fromEntries(headers), payload, remoteAddress: CLIENT_ADDRESS };
      const answer = (await callMethod(app, "inject", options)) as Injected;
      const pairs = Object.entries(answer.headers).flatMap(([name, values]): Answer["headers"] =>
        [values].flat().map((value) => [name, String(value)]),
      );
      return { status: answer.statusCode, headers: pairs, body: answer.payload };
    },
  };
}

function describeRoutes({ scope, options, url, site }: Registered): DeclaredRoute[] {
  const methods = [options.method].flat().map(String);
  // Fastify adds a HEAD route for each GET route.
  if (methods.join() === "HEAD") return [];
  const { path, fields: inPath } = parseRoutePath(url);
  const declared = readSchemaFields(options.schema, callMethod(scope, "getSchemas"));
  const isSame = (a: RouteField, b: RouteField): boolean => a.in === b.in && a.name === b.name;
  const fields = [
    ...inPath.map((each) => ({ ...(declared.find((other) => isSame(each, other)) ?? each), required: true })),
    ...declared.filter((each) => each.in !== "params"),
  ];
  const shared = readHooks(scope);
  const handlers = [...HOOKS.flatMap((name) => [field(shared, name), options[name]].flat()), options.handler];
  return chooseMethods(methods).map((method) => ({ method, path, handlers: handlers.filter(isObject), fields, site }));
}

function readHooks(scope: object): unknown {
  const key = Object.getOwnPropertySymbols(scope).find(({ description }) => description === "fastify.hooks");
  return key && Reflect.get(scope, key);
}
