/** Packages, or files of them, that do the web framework's own work. */
const OWN_WORK = [
  // Calling the next handler, which leaves the frames of earlier handlers on the stack.
  "router/",
  String.raw`express\w*/lib/(?:router/|application\.js)`,
  "(?:fastify|light-my-request)/",
  String.raw`express\w*/lib/view\.js`,
  "(?:etag|@fastify/etag|finalhandler|body-parser|depd|morgan|pino-http|express-winston)/",
  "(?:express-session|cookie-session|@fastify/session|@fastify/cookie|cookie-parser|csrf|csurf)/",
];
const OWN_FILE = new RegExp(`/node_modules/(?:${OWN_WORK.join("|")})(?!.*node_modules/)`);

/** Whether what happens above a frame of this file is the framework's doing, though the project's code is below it. */
export function doesFrameworkWork(path: string): boolean {
  return OWN_FILE.test(path);
}
