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
  if (!parseUpstream(uri)) {
    const error = new Error("HTTPS_PROXY or HTTP_PROXY is not a URL like http://proxy.example:3128");
    throw Object.assign(error, { code: "ERR_INVALID_URL" });
  }
  // For curl and Python, though not for undici, a name also covers its subdomains.
  const noProxy = read("no_proxy").replace(/(?<![^\s,])\w[^\s,]*/g, "$&,.$&");
  return hideWarnings(() => new EnvHttpProxyAgent({ ...options, httpProxy: uri, httpsProxy: uri, noProxy }));
}

/** undici 6 warns on stderr that the class is experimental, which a user can do nothing about. */
function hideWarnings<T>(make: () => T): T {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return make();
  } finally {
    process.emitWarning = emitWarning;
  }
}
