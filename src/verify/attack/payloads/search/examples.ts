import type { ProbeData } from "../../../probe.ts";
import type { Parameter, Target } from "../../../target.ts";
import type { TargetAnalysis } from "../analysis.ts";
import type { Choice, OrdinaryInput } from "../ordinary-input.ts";
import type { Shape } from "../shape.ts";

type Call = Pick<ProbeData, "args" | "kwargs">;

/** A call that the project makes, as an input whose parts can be changed and given payloads. */
export function readExample(example: ProbeData, { target, shapes, constructorShapes }: TargetAnalysis): OrdinaryInput {
  const { construct, setup, via, files, env } = example;
  const choices = new Map(matchArguments(example, target.parameters, shapes));
  // A method that is called through another function may have no object of its own.
  const context = { setup, via, ...((construct || via) && { construct }) };
  const omitted = [...shapes, ...constructorShapes].filter((shape) => !choices.has(shape));
  return { choices, omitted, context, files, env };
}

/** A stand-in for a function whose definition was not found, with the parameters that this call of it shows. */
export function describeCallee({ args, kwargs }: Call, target: Target): Target {
  const parameters: Parameter[] = [
    ...args.map((value, index) => ({
      name: `argument${index + 1}`,
      kind: "positional" as const,
      type: guessType(value),
    })),
    ...Object.entries(kwargs).map(([name, value]) => ({ name, kind: "keyword" as const, type: guessType(value) })),
  ];
  return { ...target, name: "", form: "function", lines: [0, 0], parameters, constructorParameters: [] };
}

/** Only text gets payloads. `true` is a type that allows nothing else. */
function guessType(value: unknown): string {
  return typeof value === "string" ? "string" : "true";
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
