import type { RequestListener } from "node:http";
import { type Callable, field } from "../hook.ts";
import { ownValue } from "../value.ts";
import { findLayers, listExpressRoutes, mounted, noteRegistrations, noteUploads } from "./express-routes.ts";
import type { Application, Framework } from "./framework.ts";
import { sendInMemory } from "./memory-http.ts";
import { afterCall, callMethod, replaceMethod, watchPackages } from "./packages.ts";
import { signIn } from "./sign-in.ts";

/** Each router that has a route, with the copy of Express that made it. */
const routers = new Map<object, unknown>();
const applications: object[] = [];

export const express: Framework = {
  name: "express",
  watch(created) {
    watchPackages((path, exports) => {
      if (path.endsWith("/multer/index.js")) noteUploads(exports);
      if (!path.endsWith("/lib/express.js") || !ownValue(exports, "application")) return;
      const [application, Router] = [field(exports, "application"), field(exports, "Router")];
      // Express 4 keeps a router's methods on the function itself.
      const router = ownValue(Router, "route") ? Router : field(Router, "prototype");
      afterCall(application, "init", (app) => {
        applications.push(app);
        created(describeApplication(app));
      });
      for (const key of ["route", "use"]) afterCall(router, key, (self) => routers.set(self, exports));
      noteRegistrations(application, router);
    });
  },
  mountRouters() {
    const owned = new Set(applications.map(findLayers));
    for (const [router, exports] of [...routers]) {
      if (!mounted.has(router) && !owned.has(findLayers(router))) callMethod(createApplication(exports), "use", router);
    }
  },
  async mountPlugin(exports, plugin) {
    await plugin(createApplication(exports));
  },
};

function createApplication(exports: unknown): unknown {
  const app = (exports as Callable)();
  for (const parser of ["json", "urlencoded"]) callMethod(app, "use", callMethod(exports, parser, { extended: true }));
  return app;
}

function describeApplication(app: object): Application {
  return {
    async start() {},
    listRoutes: () => (mounted.has(app) ? [] : listExpressRoutes(app)),
    send(request) {
      if (request.signedIn) signInAtEachLayer(app);
      return sendInMemory(app as RequestListener, request);
    },
  };
}

function signInAtEachLayer(app: object): void {
  const layer = Object.getPrototypeOf(findLayers(app)[0] ?? {});
  for (const key of ["handle_request", "handleRequest"]) {
    replaceMethod(layer, key, (self, args, original) => {
      signIn(args[0]);
      return Reflect.apply(original, self, args);
    });
  }
}
