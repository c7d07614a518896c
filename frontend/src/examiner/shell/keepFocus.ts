/**
 * When the focused control goes or is disabled, or one dialog took the place of another, a browser
 * leaves the focus nowhere and Tab begins at the menu again. This puts it back on that control, or
 * on the nearest thing around it that is still there.
 */
export function keepFocus(main: HTMLElement): () => void {
  let trail: HTMLElement[] = [];
  let wasCovered = false;
  const isUsable = (element: HTMLElement) => element.isConnected && !element.matches(":disabled");

  function note(event: FocusEvent) {
    const path = event.composedPath() as HTMLElement[];
    if (path[0]?.closest("[role=dialog]")) return;
    trail = path.slice(0, path.indexOf(main) + 1);
  }

  function restore() {
    const hadDialog = wasCovered;
    wasCovered = document.querySelector("[role=dialog]") !== null;
    const [last] = trail;
    if (wasCovered || !last || (isUsable(last) && !hadDialog)) return;
    if (document.activeElement !== document.body && document.activeElement !== last) return;
    const nearest = trail.find(isUsable);
    if (nearest && nearest.tabIndex < 0 && !nearest.hasAttribute("tabindex")) {
      nearest.tabIndex = -1;
      nearest.addEventListener("blur", () => nearest.removeAttribute("tabindex"), { once: true });
    }
    nearest?.focus({ preventScroll: true });
  }

  const observer = new MutationObserver(restore);
  observer.observe(document.body, {
    childList: true,
    subtree: true,
    attributeFilter: ["disabled"],
  });
  document.addEventListener("focusin", note);
  return () => {
    observer.disconnect();
    document.removeEventListener("focusin", note);
  };
}
