/** What each step of the browser's history remembers beside its address. */
export interface Step {
  /** The address of the step before, if this page made the move. */
  from?: string;
  scroll?: number;
  /** The address of the link by which the reader left. */
  link?: string;
  /** The list's filters, which an attempt's own address does not hold. */
  filters?: string;
}

export function readStep(): Step {
  return history.state ?? {};
}

export function updateStep(fields: Step, address?: string): void {
  history.replaceState({ ...readStep(), ...fields }, "", address);
}

/** Moves to a new step, and notes where the reader was in this one. A move to the same address adds no step. */
export function pushStep(address: string, link?: string): void {
  updateStep({ scroll: scrollY, link });
  if (address === location.hash) return;
  history.pushState({ from: location.hash, filters: readStep().filters } satisfies Step, "", address);
}

/** The browser cannot restore the scroll position itself, since the view is drawn after it has tried. */
export function trackScroll(): void {
  history.scrollRestoration = "manual";
  let timer: ReturnType<typeof setTimeout> | undefined;
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(() => updateStep({ scroll: scrollY }), 150);
  });
}
