/** The target's frame is three frames deep once instrumented, so the stack is larger to let it recurse as far. */
export const NODE_FLAGS: string[] = ["--no-warnings", "--stack-size=2900"];
