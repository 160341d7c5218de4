import type { RouteField } from "../../../request.ts";
import type { EncodedRequest, EventOf } from "../../../trace.ts";
import { isProjectFile, readStack, type Site } from "../attribution.ts";
import type { Callable } from "../hook.ts";

/** A route as its framework holds it. `handlers` are in the order of their calls, and may belong to packages. */
export interface DeclaredRoute {
  method: string;
  path: string;
  handlers: unknown[];
  fields: RouteField[];
  /** Where the project added it. */
  site?: Site;
}

export type Answer = Pick<EventOf<"response">, "status" | "headers" | "body">;

export interface Application {
  /** Finishes its start-up, and rejects if that fails. */
  start(): Promise<void>;
  listRoutes(): DeclaredRoute[];
  send(request: EncodedRequest): Promise<Answer>;
}

export interface Framework {
  /** The name of its package. */
  name: string;
  /** Called before any of the project loads. `created` is then called as each application is constructed. */
  watch(created: (application: Application) => void, isSignedIn: boolean): void;
  /** Creates an application for each router that none has mounted. */
  mountRouters?(): void;
  /** Creates an application from the package's `exports`, and gives it to a function that adds routes. */
  mountPlugin(exports: unknown, plugin: Callable): Promise<void>;
}

/** The address that requests seem to come from. It is reserved for documentation, and nothing connects to it. */
export const CLIENT_ADDRESS = "203.0.113.7";

export function findProjectCaller(): Site | undefined {
  return readStack().find(({ path }) => isProjectFile(path));
}

/** A route for every method is listed under these. */
export function chooseMethods(methods: string[]): string[] {
  const usual = methods.filter((method) => /^(?:GET|POST|PUT|PATCH|DELETE)$/.test(method));
  if (methods.includes("_ALL") || (usual.length === 5 && methods.length > 5)) return ["GET", "POST"];
  return usual.length > 0 ? usual : methods;
}
