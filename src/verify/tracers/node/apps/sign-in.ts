import { type Callable, field } from "../hook.ts";
import { isObject } from "../value.ts";
import { callMethod, replaceMethod, watchPackages } from "./packages.ts";

/** An ordinary user, with no special rights. The project's database may have no row for it. */
const USER = { id: 1, username: "probe", name: "probe", email: "probe@example.invalid", role: "user", verified: true };

/** Puts the user where applications look for one. A session exists only after its middleware, so it is called often. */
export function signIn(request: unknown): void {
  fillIn(request, { user: { ...USER } });
  fillIn(field(request, "session"), { user: { ...USER }, userId: USER.id });
}

/** Makes each of Passport's strategies accept the user. */
export function signInWithPassport(): void {
  watchPackages((path, exports) => {
    if (!path.endsWith("/passport/lib/authenticator.js")) return;
    replaceMethod(field(exports, "prototype"), "authenticate", (_, args) => {
      const callback = args.slice(1).find((each) => typeof each === "function") as Callable | undefined;
      return (request: unknown, response: unknown, next: Callable) => {
        const onward = field(args[1], "successRedirect");
        signIn(request);
        if (callback) return callback(null, { ...USER }, {});
        return onward ? callMethod(response, "redirect", onward) : next();
      };
    });
  });
}

function fillIn(holder: unknown, values: Record<string, unknown>): void {
  if (!isObject(holder)) return;
  for (const [key, value] of Object.entries(values)) if (!field(holder, key)) Reflect.set(holder, key, value);
}
