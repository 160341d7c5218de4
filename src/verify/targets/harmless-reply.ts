// Whether a statement that refuses an input could do anything else.
import { fieldOf, kindOf, listDescendants, partsOf, type SyntaxNode } from "../../language/node.ts";

const CALL = /^(?:call|call_expression|new_expression)$/;
const MEMBER = /^(?:attribute|member_expression)$/;
const NAME = /^(?:identifier|shorthand_property_identifier|this)$/;
/** Calls that only describe a value, by their last name. */
const PURE =
  /^(?:str|repr|len|type|int|list|dict|sorted|isinstance|format|join|keys|get|strip|lower|_|gettext\w*|errors|get_json_data|String|stringify|toString|flatten|array|map)$/;
const ERROR_CLASS = /(?:Error|Exception)$/;
/** Calls that reply, report or clean up, by their last name. */
const REPLY =
  /^(?:jsonify|json|status|code|type|send|sendStatus|writeHead|end|\w*Response\w*|make_response|redirect|url_for|reverse|render|render_template|flash|next|done|cb|callback|reject|resolve|print|s?echo|log|debug|info|warn|warning|error|exception|rollback|close|notFound|badRequest|unauthorized|forbidden)$/;
const ERROR_VALUE = /^(?:e|ex|exc|err|error)\b/;
const SECRET = /\benv(?:iron)?\b|\b(?:settings|config)\b|SECRET|PASSWORD|TOKEN|KEY/;
/** A constant, the name of a status, or the request that Django's and Starlette's helpers take first. */
const FIXED_VALUE = /^(?:[\w.]+\.)?[A-Z][A-Z\d_]+$|^(?:undefined|request|process\.exitCode|sys\.stderr)$/;
const ERROR_STATUS = /\b[45]\d\d\b|HTTP_[45]\d\d|\b(?:HTTPStatus|StatusCodes)\.|\b(?:errors?|detail)["']?\s?[:=]/;
const AS_JSON = /\b(?:jsonify|json|JsonResponse|JSONResponse)\(|(?:^return|\b(?:send|Response)\()\s*\{|\.errors\b/;
const TO_LOG_OR_CALLER =
  /^(?:return )?(?:[\w.]+\.)?(?:next|done|cb|callback|reject|print|s?echo|log|debug|info|warn|warning|error|exception)\(/;

/** Whether a `raise`, an `abort` or an `assert` calls nothing but to make its error and describe values. */
export function isHarmlessRaise(statement: SyntaxNode): boolean {
  const raised = kindOf(statement) === "assert_statement" ? undefined : partsOf(statement)[0];
  return listCalls(statement).every((call) => call.id() === raised?.id() || isDescribing(call));
}

/**
 * Whether a statement makes only known calls, with fixed values. An error reply in JSON may hold any value but a secret,
 * and a log or a callback may be given the error.
 */
export function isHarmlessReply(statement: SyntaxNode): boolean {
  if (!listCalls(statement).every((call) => isDescribing(call) || REPLY.test(nameCallee(call)))) return false;
  const text = statement.text();
  const values = listValues(statement);
  if (values.some((value) => SECRET.test(value))) return false;
  if (AS_JSON.test(text) && ERROR_STATUS.test(text)) return true;
  return values.every((value) => FIXED_VALUE.test(value) || (ERROR_VALUE.test(value) && TO_LOG_OR_CALLER.test(text)));
}

function listCalls(statement: SyntaxNode): SyntaxNode[] {
  return listDescendants(statement).filter((node) => CALL.test(kindOf(node)));
}

function isDescribing(call: SyntaxNode): boolean {
  const name = nameCallee(call);
  const isFetch = name === "get" && /^(?:requests|httpx|axios|https?)\./.test(call.text());
  return (PURE.test(name) && !isFetch) || ERROR_CLASS.test(name);
}

function nameCallee(call: SyntaxNode): string {
  const callee = fieldOf(call, "function", "constructor");
  return (fieldOf(callee, "attribute", "property") ?? callee)?.text() ?? "";
}

/** The variables and attributes whose values a piece of code passes on. What goes into a new error is left out. */
function listValues(node: SyntaxNode | null | undefined): string[] {
  if (!node) return [];
  const kind = kindOf(node);
  if (NAME.test(kind) || (MEMBER.test(kind) && listCalls(node).length === 0)) return [node.text()];
  if (kind === "keyword_argument") return listValues(fieldOf(node, "value"));
  if (!CALL.test(kind)) return partsOf(node).flatMap(listValues);
  const name = nameCallee(node);
  if (ERROR_CLASS.test(name)) return ["error"];
  const receiver = fieldOf(fieldOf(node, "function"), "object");
  const isChannel = receiver && REPLY.test(name) && listCalls(receiver).length === 0;
  return [...(isChannel ? [] : listValues(receiver)), ...listValues(fieldOf(node, "arguments"))];
}
