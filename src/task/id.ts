import { z } from "zod";

/** A task's id or an agent's name. It becomes the name of a folder in `out/`. */
export const idSchema = z
  .string()
  .regex(
    /^[\p{L}\p{N}_][\p{L}\p{N}_.+@-]{0,79}$/u,
    'names a folder, so it must start with a letter or digit and hold at most 80 letters, digits, "-", "_" and ".".',
  );
