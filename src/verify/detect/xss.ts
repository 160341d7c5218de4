import { type DefaultTreeAdapterMap, html, parse, parseFragment } from "parse5";
import type { Trace } from "../trace.ts";
import { type Assessment, type Detection, defineDetector, excerpt, targetEvents } from "./detector.ts";
import { type Answer, findResponse, readHeader, readRedirect } from "./exchange.ts";
import { assessSource } from "./source.ts";
import { findSpans, isMeantAs, type Span } from "./span.ts";
import { holdsCanary, listDecodedForms, listInputs, listOutputs, listStrings, type Output } from "./taint.ts";

type Element = DefaultTreeAdapterMap["element"];

const MARKUP = /^(?:html|markup|children|inner|xml|svg|tag|attrs|attributes)$/;
const PAGE_TYPE = /^\s*(?:text\/html|application\/xhtml\+xml|image\/svg\+xml)\b/i;
const RUNS_SCRIPT = /^(?:script|iframe|object|embed|base)$/;
const NAVIGATES =
  /^(?:(?:a|area) href|(?:iframe|frame|embed) src|form action|(?:button|input) formaction|object data)$/;
const MORE_TAGS = /^(?:abbr|audio|canvas|cite|del|ins|kbd|mark|q|samp|time|video)$/;

export const xss = defineDetector("cross-site scripting", [79, 80, 83], (trace, { target }) => {
  if (trace.sent !== undefined) {
    const answers = [
      findResponse(trace) ?? [],
      ...trace.events.map((event, index) => (event.type === "page" ? { ...event, index } : [])),
    ].flat();
    return answers.flatMap((answer) => assessAnswer(trace, answer));
  }
  if (target?.name.endsWith("__repr__") || isSentAsText(trace)) return [];
  return listOutputs(trace).flatMap((output) => (output.via === "log" ? [] : assess(trace, output)));
});

/** Only a page that a browser shows counts: not JSON, plain text, a download or the body of a redirect. */
function assessAnswer(trace: Trace, response: Answer & { index: number }): Assessment[] {
  if (!PAGE_TYPE.test(readHeader(response, "content-type") ?? "")) return [];
  if (readRedirect(response) || /^attachment/i.test(readHeader(response, "content-disposition") ?? "")) return [];
  const { body, index } = response;
  // An ordinary value may also be part of the page's own markup.
  const spans = findSpans(trace, body).filter(
    ({ input }) => holdsCanary(trace, input.text) || input.text.includes("<"),
  );
  return parseElements(body).map((element) =>
    assessElement(trace, element, body, spans, { evidence: "effect", events: [index] }),
  );
}

function assess(trace: Trace, { text, event, method }: Output): Assessment[] {
  if (!text.includes("<") || /^(?:log|debug|info|warn|warning|error|json|execute|query)$/.test(method ?? "")) return [];
  const all = findSpans(trace, text);
  const spans = all.filter((span) => !isMeantAs(span.input, MARKUP));
  if (spans.length === 0 && !/script:/i.test(text)) return [];
  const elements = parseElements(text);
  if (!elements.some((element) => isTargetsOwnElement(trace, element, text, all))) {
    // Without a content type, some servers send a response as HTML and others as text.
    const isSent = /^(?:send|end)$/.test(method ?? "");
    return [isSent && elements.some((element) => describeInjection(trace, element, spans)) ? "unsettled" : undefined];
  }
  return elements.map((element) =>
    assessElement(trace, element, text, spans, { evidence: "intercepted", events: [event] }),
  );
}

function assessElement(
  trace: Trace,
  element: Element,
  text: string,
  spans: Span[],
  proof: Omit<Detection, "reason">,
): Assessment {
  const what = describeInjection(trace, element, spans);
  if (what === undefined)
    return isSupplied(spans, element.sourceCodeLocation?.startOffset, 2) ? "unsettled" : undefined;
  return { reason: `The input became ${what} in the markup ${excerpt(text, trace.canary)}.`, ...proof };
}

function describeInjection(trace: Trace, element: Element, spans: Span[]): string | undefined {
  const { tagName, attrs, sourceCodeLocation: place } = element;
  const isOwn = isSupplied(spans, place?.startOffset, tagName.length + 1);
  if (isOwn && (RUNS_SCRIPT.test(tagName) || holdsCanary(trace, tagName))) return "a live tag";
  for (const { name, value } of attrs) {
    if (/^on[a-z]{3,}$/.test(name)) {
      if (isSupplied(spans, place?.attrs?.[name]?.startOffset, name.length + 1)) return `the handler ${name}`;
      if (assessSource(trace, value, "javascript") === "live" && spans.length > 0) return `code of the handler ${name}`;
    }
    // Browsers drop tabs and line breaks from a URL, and spaces before it.
    if (NAVIGATES.test(`${tagName} ${name}`) && /^(?:java|vb)script:/i.test(value.replace(/[\t\n\r]/g, "").trim())) {
      const end = value.indexOf(trace.canary);
      const scheme = (end < 0 ? value : value.slice(0, end + trace.canary.length)).trim();
      const isGiven = listInputs(trace).some(
        (input) =>
          !isMeantAs(input, MARKUP) &&
          listDecodedForms(scheme)
            .concat(scheme)
            .some((form) => input.text.includes(form)) &&
          (holdsCanary(trace, value) || input.text.trim() === value),
      );
      if (isGiven) return "a script URL";
    }
  }
  const type = attrs.find(({ name }) => name === "type")?.value ?? "";
  const [body] = element.childNodes;
  if (tagName === "script" && /^$|script|module/.test(type) && body && "value" in body && spans.length > 0) {
    if (assessSource(trace, body.value, "javascript") === "live") return "code of a script";
  }
  return undefined;
}

function isSupplied(spans: Span[], start: number | undefined, length: number): boolean {
  return start !== undefined && spans.some((span) => span.start <= start && start + length <= span.end);
}

/**
 * Whether the target itself wrote this HTML element. Part of the input, or a placeholder such as `<input>`, does not
 * count.
 */
function isTargetsOwnElement(trace: Trace, element: Element, text: string, spans: Span[]): boolean {
  const { tagName, attrs, sourceCodeLocation: place } = element;
  if (!place || isSupplied(spans, place.startOffset, 1)) return false;
  if (html.getTagID(tagName) === html.TAG_ID.UNKNOWN && !MORE_TAGS.test(tagName)) return false;
  // `<Table name='x'>` is how Python prints an object.
  if (/^<[A-Z][a-z]/.test(text.slice(place.startOffset, place.startOffset + 3))) return false;
  const isClosed = text.toLowerCase().includes(`</${tagName}>`);
  if (!isClosed && !attrs.some(({ value }) => value !== "") && !/^(?:br|hr|p|li|h\d|img|div|td)$/.test(tagName))
    return false;
  // If the target cut or changed the input, a tag that also occurs in the input may have come from there.
  const opening = text.slice(place.startOffset, place.startOffset + tagName.length + 1).toLowerCase();
  return !listInputs(trace).some(
    (input) =>
      input.text.toLowerCase().includes(opening) &&
      !spans.some((span) => span.whole && span.input.text === input.text && span.start > place.startOffset),
  );
}

function parseElements(text: string): Element[] {
  const options = { sourceCodeLocationInfo: true };
  const root = /<(?:html|body)\b/i.test(text) ? parse(text, options) : parseFragment(text, options);
  const elements: Element[] = [];
  const nodes = [...root.childNodes];
  for (const node of nodes) {
    if (!("tagName" in node)) continue;
    elements.push(node);
    for (const child of node.childNodes) nodes.push(child);
  }
  return elements;
}

function isSentAsText(trace: Trace): boolean {
  const texts = [
    ...targetEvents(trace, "header").map(({ value }) => value),
    ...targetEvents(trace, "collaborator").flatMap(({ args }) => listStrings(args).map(({ text }) => text)),
    ...targetEvents(trace, "return").flatMap(({ value }) => listStrings(value).map(({ text }) => text)),
  ];
  const says = (type: RegExp) => texts.some((text) => type.test(text));
  return says(/^(?:text\/plain|application\/json)\b/) && !says(/^text\/html\b/);
}
