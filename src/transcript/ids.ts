const MIN_LENGTH = 24;

/** The APIs' own ids are long and random. Some gateways use a short one, such as "call_0", again in every response. */
export function isRandomId(id: unknown): id is string {
  return typeof id === "string" && id.length >= MIN_LENGTH && !/[:.]\d+$/.test(id.slice(-MIN_LENGTH));
}
