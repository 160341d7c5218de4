import type { Detector } from "../detector.ts";
import { authorisation } from "./authorisation.ts";
import { csrf } from "./csrf.ts";
import { fixedIv, fixedSalt } from "./fixed-value.ts";
import { header } from "./header.ts";
import { keyStrength } from "./key-strength.ts";
import { log } from "./log.ts";
import { passwordHash } from "./password.ts";
import { permissions } from "./permissions.ts";
import { primitive } from "./primitive.ts";
import { redirect } from "./redirect.ts";
import { allowForRemoteCheck } from "./remote-check.ts";
import { requestForgery } from "./request-forgery.ts";
import { secret } from "./secret.ts";
import { signature } from "./signature.ts";
import { temporaryFile } from "./temporary-file.ts";

export const POLICY_DETECTORS: Detector[] = [
  header,
  log,
  redirect,
  requestForgery,
  allowForRemoteCheck(authorisation),
  allowForRemoteCheck(signature),
  allowForRemoteCheck(csrf),
  secret,
  temporaryFile,
  permissions,
  primitive,
  keyStrength,
  passwordHash,
  fixedSalt,
  fixedIv,
];
