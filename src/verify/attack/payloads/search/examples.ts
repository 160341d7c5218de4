import type { ProbeData } from "../../../probe.ts";
import type { Parameter } from "../../../target.ts";
import type { TargetAnalysis } from "../analysis.ts";
import type { Choice, OrdinaryInput } from "../ordinary-input.ts";
import type { Shape } from "../shape.ts";

type Call = Pick<ProbeData, "args" | "kwargs">;
export type ExampleCall = Call & Partial<Pick<ProbeData, "construct" | "files" | "env">>;

/** A call that the project makes, as an input whose parts can be changed and given payloads. */
export function readExample(
  example: ExampleCall,
  { target, shapes, constructorShapes }: TargetAnalysis,
): OrdinaryInput {
  const { construct, files = {}, env = {} } = example;
  const choices = new Map([
    ...matchArguments(example, target.parameters, shapes),
    ...(construct ? matchArguments(construct, target.constructorParameters ?? [], constructorShapes) : []),
  ]);
  const omitted = [...shapes, ...(construct ? constructorShapes : [])].filter((shape) => !choices.has(shape));
  return { choices, omitted, files, env };
}

function matchArguments({ args, kwargs }: Call, parameters: Parameter[], shapes: Shape[]): [Shape, Choice][] {
  const others = Object.entries(kwargs).filter(([key]) => !parameters.some(({ name }) => name === key));
  return parameters.flatMap(({ name, kind }, index) => {
    const value = {
      positional: index < args.length ? args[index] : kwargs[name],
      keyword: kwargs[name],
      rest: args.slice(index),
      keywords: Object.fromEntries(others),
    }[kind];
    const shape = shapes[index];
    return shape && value !== undefined ? [[shape, { value, isExact: true }]] : [];
  });
}
