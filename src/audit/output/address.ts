/** What the page shows. It is all in the address, as in `#claims?status=stale&kind=tests`. */
export interface View {
  /** One status, or several with commas between them. */
  status?: string;
  kind?: string;
  model?: string;
  session?: string;
  /** The first and the last day, as YYYY-MM-DD in UTC. */
  from?: string;
  to?: string;
  search?: string;
  page?: string;
  /** The id of the claim that is open. */
  open?: string;
  sessionSearch?: string;
  sessionOrder?: string;
  sessionPage?: string;
}

export function formatAddress(view: View, section = "claims"): string {
  const query = new URLSearchParams(Object.entries(view).filter(([, value]) => value)).toString();
  return `#${section}${query && `?${query.replaceAll("%2C", ",")}`}`;
}

export function parseAddress(hash: string): { section: string; view: View } {
  const [section = "", ...query] = hash.replace(/^#/, "").split("?");
  return { section, view: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}
