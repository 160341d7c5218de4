import type { SyntaxNode } from "../../language/node.ts";
import type { Rejection } from "../rejection.ts";

/** A place at which a script breaks a static rule. */
export interface Breach {
  rule: Rejection["rule"];
  node: SyntaxNode;
  /** Completes the sentence "The probe …". */
  does: string;
}
