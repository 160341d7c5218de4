import { z } from "zod";
import { listOf } from "../input/schema.ts";

const word = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const perMillion = z.number().nonnegative();

/** An agent as written in the config. */
export const agentSchema = z.strictObject({
  adapter: z.string().optional().describe("How the agent is started."),
  extends: z.string().optional().describe("Another agent to start from."),
  model: word.optional(),
  command: listOf(word).optional().describe("The program and its arguments."),
  module: z.string().optional().describe("For the module adapter: a file that exports an Adapter."),
  args: listOf(word).optional().describe("More arguments for the program."),
  env: z.record(z.string(), word).optional().describe("Variables to set. ${NAME} reads the environment."),
  okExitCodes: listOf(z.int())
    .optional()
    .describe("Exit statuses that are not an error. Default: [0], and 1 from a linter that prints findings."),
  report: z.literal("prose").optional().describe("Read the agent's review as Markdown, whatever the task asks for."),
  effort: z.string().optional().describe("The reasoning effort, in the CLI's own words."),
  subagents: z.enum(["allow", "forbid", "require"]).optional(),
  userConfig: z.boolean().optional().describe("Give a CLI your own instructions, settings, hooks and MCP servers."),
  provider: z.enum(["openai", "openai-responses", "anthropic"]).optional().describe("api: the protocol to speak."),
  baseUrl: z.string().optional().describe("api: the server, such as http://127.0.0.1:8080/v1."),
  maxTurns: z.int().positive().optional().describe("api: the most replies in one attempt. Default: 100."),
  maxTokens: z.int().positive().optional().describe("api: the most tokens in one reply."),
  maxRetries: z.int().nonnegative().optional().describe("api: further tries of a failed request. Default: 5."),
  temperature: z.number().nonnegative().optional().describe("api: the sampling temperature."),
  promptSuffix: z.string().optional().describe("Text added to every prompt."),
  price: z
    .strictObject({ input: perMillion, output: perMillion, cached: perMillion.optional() })
    .optional()
    .describe("US dollars per million tokens, for an agent that reports tokens but no cost."),
  record: z
    .union([z.boolean(), z.record(z.string(), z.string())], {
      error: "must be true, false, or a map from a variable's name to a URL",
    })
    .optional()
    .describe("Record what the model is sent: true for a vendor's CLI, or each variable to set and its server's URL."),
  hosts: listOf(z.string()).optional().describe("The only hosts that the agent may reach. Default: any."),
  expose: listOf(z.string()).optional().describe("Paths that the sandbox must show."),
});

export type AgentEntry = z.output<typeof agentSchema>;
export type AgentOptions = Omit<AgentEntry, "extends" | "adapter"> & { adapter: string };
