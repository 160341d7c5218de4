// Prints a line for each rule of the gate: its name, and "switch" or "value".
// With --write, it writes an input for each rule into action.yml instead. Build first.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { stringify } from "yaml";
import { define } from "../../dist/cli/gate.js";
import { policySchema } from "../../dist/config/policy.js";

const gate = new Command();
define(gate);
const rules = gate.options.filter((option) => !option.negate && option.attributeName() in policySchema.shape);

if (process.argv[2] === "--write") writeInputs(process.argv[3] ?? join(import.meta.dirname, "../../action.yml"));
else for (const rule of rules) console.log(rule.name(), rule.isBoolean() ? "switch" : "value");

function writeInputs(file) {
  const inputs = rules.map((rule) => [rule.name(), { description: describe(rule) }]);
  const variables = rules.map((rule) => [
    `INPUT_${rule.name().toUpperCase().replaceAll("-", "_")}`,
    `\${{ inputs.${rule.name()} }}`,
  ]);
  const blocks = [inputs, variables];
  const marked = /^( +)(# The gate's rules.*\n)[\s\S]*?^(?= +# End of the gate's rules)/gm;
  const text = readFileSync(file, "utf8").replace(marked, (_, indent, opening) => {
    const block = stringify(Object.fromEntries(blocks.shift()), { lineWidth: 0 });
    return `${opening}${block}`.replace(/^(?=.)/gm, indent);
  });
  writeFileSync(file, text);
}

function describe(rule) {
  const text = rule.isBoolean() ? `set to true to ${rule.description}` : rule.description;
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}
