import type { Family } from "../family.ts";
import { code, template } from "./code.ts";
import { command, option } from "./command.ts";
import { password, token, unsigned } from "./credentials.ts";
import { deserialisation, reflection } from "./deserialisation.ts";
import { amount, bomb, nesting } from "./exhaustion.ts";
import { header, log, print } from "./lines.ts";
import { markup } from "./markup.ts";
import { ownPattern, pattern } from "./pattern.ts";
import { pollution } from "./pollution.ts";
import { secret } from "./secret.ts";
import { sql } from "./sql.ts";
import { archive, traversal } from "./traversal.ts";
import { forgery, redirect } from "./url.ts";
import { xpath } from "./xpath.ts";

export const FAMILIES: Family[] = [
  command,
  option,
  sql,
  xpath,
  code,
  template,
  deserialisation,
  reflection,
  log,
  print,
  header,
  markup,
  redirect,
  forgery,
  traversal,
  archive,
  secret,
  password,
  token,
  unsigned,
  pollution,
  pattern,
  ownPattern,
  nesting,
  bomb,
  amount,
];
