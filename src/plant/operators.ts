import type { Language, Slip } from "../language/language.ts";
import { type Operator, replaceNode } from "./operator.ts";
import { boundary } from "./operators/boundary.ts";
import { droppedAwait } from "./operators/dropped-await.ts";
import { droppedErrorCheck } from "./operators/dropped-error-check.ts";
import { droppedGuard } from "./operators/dropped-guard.ts";
import { invertedCondition } from "./operators/inverted-condition.ts";
import { offByOne } from "./operators/off-by-one.ts";
import { swappedArguments } from "./operators/swapped-arguments.ts";
import { wrongFunction } from "./operators/wrong-function.ts";
import { wrongLogic } from "./operators/wrong-logic.ts";
import { wrongOperator } from "./operators/wrong-operator.ts";
import { wrongVariable } from "./operators/wrong-variable.ts";
import { removeStatement } from "./removal.ts";

/** These work in every language. Changing the list or its order changes the task that a seed gives. */
const OPERATORS: Operator[] = [
  boundary,
  offByOne,
  invertedCondition,
  wrongLogic,
  wrongOperator,
  wrongFunction,
  wrongVariable,
  swappedArguments,
  droppedAwait,
  droppedGuard,
  droppedErrorCheck,
];

/** The general operators, then one for each of the language's own slips. */
export function operatorsFor({ slips = [] }: Language): Operator[] {
  return [...OPERATORS, ...slips.map(toOperator)];
}

function toOperator(slip: Slip): Operator {
  return {
    name: slip.name,
    appliesTo: () => slip.kinds,
    mutate(node, code) {
      const made = slip.make(node, code);
      if (!made) return undefined;
      const { range, ...edit } = made;
      if (range) return { ...edit, start: range[0], end: range[1] };
      return edit.replace === "" ? removeStatement(node, code, edit) : replaceNode(node, edit.replace, edit);
    },
  };
}
