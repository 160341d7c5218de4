import { z } from "zod";

const fields = z.record(z.string(), z.unknown());

/** What an outsider sends to the application. Its values may hold the placeholders and encodings of a data probe. */
export const requestSchema = z.object({
  /** The `app` of the route. Without it, the project's own application gets the request. */
  app: z.string().optional(),
  method: z.string(),
  /** Each `{name}` in it is replaced by `params[name]`, percent-encoded. */
  path: z.string(),
  params: fields.optional(),
  query: fields.optional(),
  headers: fields.optional(),
  cookies: fields.optional(),
  /** The body is `json`, or `form` with any `uploads`, or `body` as it is. */
  json: z.unknown().optional(),
  form: fields.optional(),
  uploads: z.record(z.string(), z.object({ name: z.unknown(), content: z.unknown() })).optional(),
  body: z.unknown().optional(),
  /** Sends it as a user of the throw-away database who has signed in, where the framework has such a notion. */
  signedIn: z.boolean().optional(),
  /** The path of a page to get afterwards, which may show what the request stored. It may use the same `params`. */
  thenVisit: z.string().optional(),
});

/** An input that a route declares to its framework. Inputs that it only reads are found in its source. */
const routeFieldSchema = z.object({
  in: z.enum(["params", "query", "headers", "cookies", "json", "form", "uploads", "argv"]),
  /** Empty for a JSON body as a whole. For a command, an option as it is typed (`--name`), or an argument's name. */
  name: z.string(),
  required: z.boolean(),
  /** A JSON Schema with its references resolved. `{}` when nothing is declared. */
  schema: fields,
  /** Values that are likely to be accepted, such as the keys of rows in the throw-away database. */
  examples: z.array(z.unknown()).optional(),
});

/** One way in that the running application has: a method and path, or a command. */
export const routeSchema = z.object({
  /** Lets the tracer that listed the route find its application again. */
  app: z.string(),
  /** `COMMAND` for a command, whose `path` is then its subcommands' names, joined by spaces. */
  method: z.string(),
  /** With `{name}` for each parameter. */
  path: z.string(),
  /** The project's functions that the framework calls for it: middleware and dependencies, then the handler. */
  handlers: z.array(z.object({ file: z.string(), line: z.number() })),
  fields: z.array(routeFieldSchema),
});

export type ProbeRequest = z.output<typeof requestSchema>;
export type Route = z.output<typeof routeSchema>;
export type RouteField = z.output<typeof routeFieldSchema>;
