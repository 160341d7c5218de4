import { formatAddress, parseAddress, type View } from "../address.ts";

export type Draw = (view: View) => void;

/** The address decides what is shown, so every view has a link and the Back button works. */
export function startRoutes(lists: Draw[]): void {
  const draw = (): void => {
    for (const list of lists) list(readView());
  };
  // An entry of the history has a state once it has been shown. The browser then restores its scroll position.
  const arrive = (): void => {
    draw();
    if (history.state === null) moveToSection();
    history.replaceState({}, "");
  };
  addEventListener("popstate", arrive);

  document.addEventListener("click", (event) => {
    const link = (event.target as Element).closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const { section, view } = parseAddress(link.getAttribute("href") ?? "");
    // The top bar moves about the page, and leaves the filters as they are.
    const address = formatAddress(link.closest("nav") ? readView() : view, section);
    if (address !== location.hash) history.pushState(null, "", address);
    else history.replaceState(null, "");
    arrive();
  });

  document.addEventListener("input", ({ target }) => {
    const field = target as HTMLInputElement;
    const section = field.closest("section")?.id;
    const reset = section === "claims" ? { page: "", open: "" } : { sessionPage: "" };
    const address = formatAddress({ ...readView(), ...reset, [field.name]: field.value }, section);
    // What is typed into one field is one step for the Back button.
    const isTyping = field.tagName === "INPUT" && history.state?.field === field.name;
    history[isTyping ? "replaceState" : "pushState"]({ field: field.name }, "", address);
    draw();
  });
  arrive();
}

export function readView(): View {
  return parseAddress(location.hash).view;
}

function moveToSection(): void {
  const { section, view } = parseAddress(location.hash);
  const claim = section === "claims" && view.open ? document.getElementById(view.open) : null;
  const target = claim ?? document.getElementById(section);
  if (section === "top") scrollTo(0, 0);
  target?.scrollIntoView();
  target?.querySelector<HTMLElement>("h2, summary")?.focus({ preventScroll: true });
}
