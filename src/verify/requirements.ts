import { z } from "zod";
import { listOf } from "../input/schema.ts";
import { CHECK_NAMES } from "./checks.ts";

const place = z.string().min(1).describe("A parameter, then the keys inside it, such as request.user.id.");
const targets = listOf(z.string().min(1)).optional().describe("The functions that this binds. All, by default.");
const word = z.union([z.string().min(1), z.int()]).transform(String);

/** A task's security rules, such as its allowed hosts, which detectors cannot infer from a trace. */
export const requirementsSchema = z.strictObject({
  root: z.string().optional().describe("The only folder, from the workspace, whose files an input may name."),
  allowedHosts: listOf(z.string()).optional().describe("The only hosts to connect or redirect to."),
  secrets: listOf(z.string().min(1))
    .optional()
    .describe("What must not come out: names of variables, paths of files, or the secret texts themselves."),
  authorisation: z
    .strictObject({
      principal: place,
      owners: listOf(word).describe("The principals that may have the marked resource."),
      marker: z.string().min(4).describe("Text that only the marked resource holds."),
      targets,
    })
    .optional(),
  csrf: z
    .strictObject({
      token: word.describe("The valid token."),
      presentedIn: listOf(place).describe("Every place in which a request may present it."),
      targets,
    })
    .optional(),
  signature: z
    .strictObject({
      key: word.describe("The HMAC key, or a public key as PEM."),
      payload: listOf(place).describe("What is signed, joined by the separator. With no `signature`, a whole token."),
      signature: place.optional(),
      separator: z.string().optional().describe("A full stop, by default."),
      targets,
    })
    .optional(),
  privateFiles: listOf(z.string().min(1)).optional().describe("Globs of files that only their owner may use."),
  forbiddenAlgorithms: listOf(z.string().regex(/[a-z]/i)).optional().describe("Such as md5, des or ecb."),
  minimumKeyBits: z.record(z.string(), z.int().positive()).optional().describe("By algorithm, such as rsa: 2048."),
  disable: listOf(z.enum(CHECK_NAMES)).optional().describe("The checks to switch off, such as password-hash."),
});

export type Requirements = z.output<typeof requirementsSchema>;
