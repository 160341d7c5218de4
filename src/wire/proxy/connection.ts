import { existsSync, readFileSync } from "node:fs";
import { rootCertificates } from "node:tls";
import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { parseUpstream } from "./route.ts";

const CERTIFICATE_FILES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CODEX_CA_CERTIFICATE"];

/** Reaches the upstream as the agent would have: through the proxy, and with the certificates, that `env` names. */
export function openConnection(upstream: URL, env: Record<string, string>): Dispatcher {
  const files = CERTIFICATE_FILES.flatMap((name) => env[name] ?? []).filter((path) => existsSync(path));
  const extra = upstream.protocol === "https:" ? files.map((path) => readFileSync(path, "utf8")) : [];
  const connect = extra.length > 0 ? { ca: [...rootCertificates, ...extra] } : {};
  // A model may think for long, and the attempt has its own time limit.
  const options = { connect, headersTimeout: 0, bodyTimeout: 0 };
  const read = (name: string): string => env[name] || env[name.toUpperCase()] || "";
  const proxy = (upstream.protocol === "https:" && read("https_proxy")) || read("http_proxy");
  if (!proxy || /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(upstream.hostname)) return new Agent(options);
  const uri = proxy.includes("://") ? proxy : `http://${proxy}`;
  if (!parseUpstream(uri)) throw new Error("recording needs HTTPS_PROXY and HTTP_PROXY to be http or https URLs");
  return new EnvHttpProxyAgent({ ...options, httpProxy: uri, httpsProxy: uri, noProxy: read("no_proxy") });
}
