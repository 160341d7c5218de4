import type { RouteField } from "../../../request.ts";
import type { Site } from "../attribution.ts";
import { type Callable, field } from "../hook.ts";
import { ownValue } from "../value.ts";
import { chooseMethods, type DeclaredRoute, findProjectCaller } from "./framework.ts";
import { afterCall, replaceMethod } from "./packages.ts";
import { isUnder, joinRoutePaths, parseRoutePath, type RoutePath } from "./route-path.ts";

interface Layer {
  handle: Callable;
  method?: string;
  route?: { path: unknown; methods: Record<string, boolean>; stack: Layer[] };
}

/** A route, or a middleware with the path that it is mounted at. `before` holds the callbacks of `param`. */
type Entry = RoutePath & { layer: Layer; before: unknown[] };

const MAX_DEPTH = 12;

/** The routers and applications that are part of another. */
export const mounted = new WeakSet<object>();
/** A layer keeps its path only as a pattern, and hides an application that it mounts. */
const mountPaths = new WeakMap<Layer, unknown>();
const innerApplications = new WeakMap<Layer, unknown>();
const sites = new WeakMap<object, Site | undefined>();
const uploads = new WeakMap<object, RouteField[]>();

export function noteRegistrations(application: unknown, router: unknown): void {
  const watchUse = (owner: unknown, note: (added: Layer[], args: unknown[]) => void): void =>
    replaceMethod(owner, "use", (self, args, original) => {
      const count = findLayers(self).length;
      const result = Reflect.apply(original, self, args);
      for (const each of args.flat(MAX_DEPTH)) if (typeof each === "function") mounted.add(each);
      note(findLayers(self).slice(count), args);
      return result;
    });
  afterCall(router, "route", (_, __, route) => sites.set(route as object, findProjectCaller()));
  watchUse(router, (added, [first]) => {
    for (const layer of added) mountPaths.set(layer, typeof [first].flat(MAX_DEPTH)[0] === "function" ? "/" : first);
  });
  watchUse(application, (added, args) => {
    const inner = args.flat(MAX_DEPTH).filter((each) => field(each, "handle") && field(each, "set"));
    for (const layer of added) if (layer.handle.name === "mounted_app") innerApplications.set(layer, inner.shift());
  });
}

/** Notes the names of the files that each of multer's middleware takes. */
export function noteUploads(multer: unknown): void {
  const methods = Object.getPrototypeOf((multer as Callable)());
  for (const key of ["single", "array", "fields", "any"]) {
    afterCall(methods, key, (_, [given = "file"], middleware) => {
      const names = [given].flat().map((each) => String(field(each, "name") ?? each));
      uploads.set(
        middleware as object,
        names.map((name) => ({ in: "uploads", name, required: true, schema: {} })),
      );
    });
  }
}

/** The layers of a router, or of an application. */
export function findLayers(holder: unknown): Layer[] {
  const layers = ownValue(findRouter(holder), "stack");
  return Array.isArray(layers) ? layers : [];
}

export function listExpressRoutes(app: object): DeclaredRoute[] {
  const entries = listEntries(app, parseRoutePath("/"), 0);
  return entries.flatMap((entry, n) => {
    const { layer, before } = entry;
    const earlier = entries.slice(0, n).filter((each) => !each.layer.route && isUnder(entry.path, each.path));
    const describe = (method: string, { path, fields }: RoutePath, own: Layer[]): DeclaredRoute => {
      const handlers = [...earlier.map((each) => each.layer.handle), ...before, ...own.map((each) => each.handle)];
      return {
        method,
        path,
        handlers,
        site: layer.route && sites.get(layer.route),
        fields: [...fields, ...handlers.flatMap((each) => uploads.get(each as object) ?? [])],
      };
    };
    if (layer.route) {
      const { methods, stack } = layer.route;
      return chooseMethods(Object.keys(methods).map((method) => method.toUpperCase())).map((method) =>
        describe(
          method,
          entry,
          stack.filter((each) => !each.method || each.method === method.toLowerCase()),
        ),
      );
    }
    // A middleware that no route follows answers by itself, as a page for unknown paths does.
    const isFollowed = entries.slice(n).some((each) => each.layer.route && isUnder(each.path, entry.path));
    return isFollowed ? [] : [describe("GET", joinRoutePaths(entry, parseRoutePath("*path")), [layer])];
  });
}

function listEntries(holder: unknown, outer: RoutePath, depth: number): Entry[] {
  if (depth > MAX_DEPTH) return [];
  return findLayers(holder).flatMap((layer) =>
    [layer.route?.path ?? mountPaths.get(layer) ?? "/"].flat(MAX_DEPTH).flatMap((written) => {
      const own = parseRoutePath(written);
      const path = joinRoutePaths(outer, own);
      const inner = innerApplications.get(layer) ?? layer.handle;
      if (!layer.route && findLayers(inner).length > 0) return listEntries(inner, path, depth + 1);
      // A function of four parameters handles errors.
      if (!layer.route && layer.handle.length === 4) return [];
      const before = own.fields.flatMap(({ name }) => ownValue(field(findRouter(holder), "params"), name) ?? []);
      return [{ ...path, layer, before }];
    }),
  );
}

/** Express 4, which has `lazyrouter`, throws when an application's `router` is read. */
function findRouter(holder: unknown): unknown {
  return field(holder, "set") ? field(holder, field(holder, "lazyrouter") ? "_router" : "router") : holder;
}
