import type { Operator } from "./operator.ts";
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

export const OPERATORS: Operator[] = [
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
