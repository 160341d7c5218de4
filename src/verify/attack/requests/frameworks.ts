import type { RouteField } from "../../request.ts";
import type { TargetLanguage } from "../../target.ts";

/** A part of a request, or the arguments of a command. */
export type Part = RouteField["in"] | "body";

/** How a framework's handlers get at what was sent. */
export interface Framework {
  language: TargetLanguage;
  /** Matches a file that imports it. */
  imports: RegExp;
  /** Matches the source of a function that only the framework can call properly. */
  handler?: RegExp;
  /** The part that each attribute of the request holds. */
  attributes: Record<string, Part>;
  /** The part that each method of the request returns, or reads a field from. */
  methods: Record<string, Part>;
  /** Attributes of the request that are the value of one header. */
  headers?: Record<string, string>;
}

const pythonImport = (names: string) => new RegExp(`^[ \\t]*(?:from|import) +(?:${names})\\b`, "m");
const nodeImport = (name: string) => new RegExp(`(?:from ?|require\\()['"]${name}['"]`);
const ROUTE_DECORATOR = /^\s*@[\w.]+\.(?:(?:api_)?route|get|post|put|patch|delete)\(/m;

export const FRAMEWORKS: Framework[] = [
  {
    language: "python",
    imports: pythonImport("flask"),
    handler: ROUTE_DECORATOR,
    attributes: {
      args: "query",
      values: "query",
      view_args: "params",
      form: "form",
      json: "json",
      data: "body",
      stream: "body",
      files: "uploads",
      headers: "headers",
      cookies: "cookies",
    },
    methods: { get_json: "json", get_data: "body" },
    headers: { referrer: "referer", user_agent: "user-agent", authorization: "authorization" },
  },
  {
    language: "python",
    imports: pythonImport("fastapi|starlette"),
    handler: ROUTE_DECORATOR,
    attributes: { query_params: "query", path_params: "params", headers: "headers", cookies: "cookies" },
    methods: { json: "json", form: "form", body: "body", stream: "body" },
  },
  {
    language: "python",
    imports: pythonImport("django|rest_framework"),
    handler:
      /^\s*@(?:api_view|login_required|csrf_exempt|require_(?:GET|POST|http_methods))\b|^\s*(?:async )?def (?:get|post|put|patch|delete)\(self, request\b/m,
    attributes: {
      GET: "query",
      query_params: "query",
      POST: "form",
      data: "json",
      body: "body",
      FILES: "uploads",
      headers: "headers",
      META: "headers",
      COOKIES: "cookies",
    },
    methods: { read: "body" },
  },
  {
    language: "python",
    imports: pythonImport("click"),
    handler: /^\s*@[\w.]+\.(?:command|group)\(/m,
    attributes: {},
    methods: {},
  },
  {
    language: "javascript",
    imports: nodeImport("express"),
    attributes: {
      params: "params",
      query: "query",
      body: "json",
      rawBody: "body",
      files: "uploads",
      headers: "headers",
      cookies: "cookies",
    },
    methods: { get: "headers", header: "headers" },
  },
  {
    language: "javascript",
    imports: nodeImport("fastify"),
    attributes: {
      params: "params",
      query: "query",
      body: "json",
      rawBody: "body",
      headers: "headers",
      cookies: "cookies",
    },
    methods: {},
  },
];

export function findFrameworks(sources: Map<string, string>, language: TargetLanguage): Framework[] {
  const texts = [...sources.values()];
  return FRAMEWORKS.filter((each) => each.language === language && texts.some((text) => each.imports.test(text)));
}
