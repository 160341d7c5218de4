/**
 * Each call of an instrumented target takes three stack frames, so the stack is enlarged to let it recurse as deeply.
 */
export const NODE_FLAGS: string[] = ["--no-warnings", "--stack-size=2900"];

/** From Node 24, V8 reserves this much for compiled code as it starts. */
export const NODE_RESERVED_BYTES = Number.parseInt(process.versions.node, 10) >= 24 ? 512 * 2 ** 20 : 0;
