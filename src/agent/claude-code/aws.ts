import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../input/error.ts";
import { fieldsOf, parseJson, stringOf } from "../../input/json.ts";
import { runLoginCommand } from "./login-command.ts";
import { type Credentials, readSettings, type Variables } from "./settings.ts";

/** The sections of an AWS config or credentials file, by heading. */
type Sections = Map<string, Variables>;

/** The one AWS profile in use, with the profiles and the SSO session that it draws on. */
export function collectAwsProfile(env: Variables, home: string, exporter?: string): Credentials {
  const config = readSections(env.AWS_CONFIG_FILE || join(home, ".aws/config"));
  const keys = readSections(env.AWS_SHARED_CREDENTIALS_FILE || join(home, ".aws/credentials"));
  const hasOwnKeys = Boolean(env.AWS_BEARER_TOKEN_BEDROCK || (env.AWS_ACCESS_KEY_ID && !env.AWS_PROFILE));
  const kept = { config: new Map() as Sections, keys: new Map() as Sections };
  const files: Variables = {};
  const secrets: string[] = [];

  for (let name: string | undefined = env.AWS_PROFILE || "default"; name && !kept.keys.has(name); ) {
    const heading: string = name === "default" ? name : `profile ${name}`;
    const found: Variables = { ...(config.get(`profile ${name}`) ?? config.get(heading)), ...keys.get(name) };
    const profile = resolveProfile(found, env, hasOwnKeys, exporter);
    kept.config.set(heading, profile);
    kept.keys.set(name, Object.fromEntries(Object.entries(profile).filter(([key]) => key.startsWith("aws_"))));
    secrets.push(...Object.values(kept.keys.get(name) ?? {}));
    const session = config.get(`sso-session ${profile.sso_session}`);
    if (session) kept.config.set(`sso-session ${profile.sso_session}`, session);
    const cacheKey = profile.sso_session ?? profile.sso_start_url;
    if (cacheKey) {
      const path = `.aws/sso/cache/${createHash("sha1").update(cacheKey).digest("hex")}.json`;
      // The refresh token stays behind: a refresh inside an attempt could end the user's own session.
      const { accessToken, expiresAt, region, startUrl } = readSettings(join(home, path));
      files[path] = JSON.stringify({ accessToken, expiresAt, region, startUrl });
      if (typeof accessToken === "string") secrets.push(accessToken);
    }
    name = profile.source_profile;
  }
  return {
    files: { ...files, ".aws/config": writeSections(kept.config), ".aws/credentials": writeSections(kept.keys) },
    paths: { AWS_CONFIG_FILE: ".aws/config", AWS_SHARED_CREDENTIALS_FILE: ".aws/credentials" },
    secrets,
  };
}

/** Replaces a command that prints keys by those keys. With keys in the environment, only the region is needed. */
function resolveProfile(
  { credential_process, ...profile }: Variables,
  env: Variables,
  hasOwnKeys: boolean,
  exporter: string | undefined,
): Variables {
  const region: Variables = profile.region ? { region: profile.region } : {};
  if (exporter) return { ...region, ...fetchKeys("awsCredentialExport", exporter, env) };
  if (hasOwnKeys) return region;
  if (!credential_process || profile.aws_access_key_id) return profile;
  return { ...profile, ...fetchKeys("credential_process", credential_process, env) };
}

function fetchKeys(setting: string, command: string, env: Variables): Variables {
  const printed = fieldsOf(parseJson(runLoginCommand(setting, command, env)));
  const { AccessKeyId, SecretAccessKey, SessionToken } = fieldsOf(printed.Credentials ?? printed);
  const [id, secret, token] = [AccessKeyId, SecretAccessKey, SessionToken].map(stringOf);
  if (!id || !secret) {
    throw new InputError(`The ${setting} command of your login must print JSON with AccessKeyId and SecretAccessKey.`);
  }
  return { aws_access_key_id: id, aws_secret_access_key: secret, ...(token && { aws_session_token: token }) };
}

function readSections(path: string): Sections {
  const sections: Sections = new Map();
  let current: Variables = {};
  for (const raw of existsSync(path) ? readFileSync(path, "utf8").split("\n") : []) {
    const line = (raw.split(/(?:^|\s)[#;]/)[0] ?? "").trim();
    const equals = line.indexOf("=");
    if (line.startsWith("[") && line.endsWith("]")) {
      const heading = line.slice(1, -1).replaceAll('"', "").trim().replace(/\s+/, " ");
      current = sections.get(heading) ?? {};
      sections.set(heading, current);
    } else if (equals > 0 && equals < line.length - 1) {
      current[line.slice(0, equals).trim().toLowerCase()] = line.slice(equals + 1).trim();
    }
  }
  return sections;
}

function writeSections(sections: Sections): string {
  const write = (values: Variables) => Object.entries(values).map(([key, value]) => `${key} = ${value}\n`);
  return [...sections].flatMap(([heading, values]) => [`[${heading}]\n`, ...write(values)]).join("");
}
