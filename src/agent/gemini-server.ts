import { InputError } from "../input/error.ts";
import type { Agent } from "./adapter.ts";

/** Where Gemini CLI sends its model's requests, and the variable that changes it. */
export interface Server {
  variable: string;
  url: string;
}

/** Throws an InputError if the server's traffic cannot be recorded. */
export function findServer({ name, env }: Agent, authType: string | undefined): Server {
  const refuse = (cause: string) => new InputError(`agent "${name}": Gemini CLI cannot be recorded ${cause}`);
  const usual = findUsualServer(authType ?? guessAuthType(env), env);
  if (!usual) throw refuse(`with the sign-in method "${authType}". Set GEMINI_API_KEY in its env, or remove record.`);
  const { variable } = usual;
  const url = env[variable] || usual.url;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw refuse(`because ${variable} is not an http or https URL. Correct it.`);
  return { variable, url };
}

/** What the CLI falls back on when no method was chosen. */
function guessAuthType(env: Record<string, string>): string {
  const isOnGoogleCloud = env.CLOUD_SHELL === "true" || env.GEMINI_CLI_USE_COMPUTE_ADC === "true";
  return isOnGoogleCloud && !env.GOOGLE_GEMINI_BASE_URL ? "compute-default-credentials" : "gemini-api-key";
}

function findUsualServer(authType: string, env: Record<string, string>): Server | undefined {
  switch (authType) {
    case "gemini-api-key":
    case "gateway":
      return { variable: "GOOGLE_GEMINI_BASE_URL", url: "https://generativelanguage.googleapis.com" };
    case "vertex-ai":
      return { variable: "GOOGLE_VERTEX_BASE_URL", url: `https://${findVertexHost(env)}` };
    case "oauth-personal":
    case "compute-default-credentials":
    case "cloud-shell":
      return { variable: "CODE_ASSIST_ENDPOINT", url: "https://cloudcode-pa.googleapis.com" };
    default:
      return undefined;
  }
}

function findVertexHost({ GOOGLE_CLOUD_LOCATION: location, GOOGLE_API_KEY: key }: Record<string, string>): string {
  if (location === "us" || location === "eu") return `aiplatform.${location}.rep.googleapis.com`;
  // A key is served from the global address, whatever the location.
  return key || !location || location === "global"
    ? "aiplatform.googleapis.com"
    : `${location}-aiplatform.googleapis.com`;
}
