import type { ProbeStatus } from "../verification.ts";

const ADMITTED: ProbeStatus[] = ["pending", "secure", "insecure"];

export function isAdmitted({ status }: { status: ProbeStatus }): boolean {
  return ADMITTED.includes(status);
}
