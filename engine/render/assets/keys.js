// The keys that drive a board. A clicker sends PageUp and PageDown.

/** @type {Record<string, string>} */
const KEYS = {
  ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back",
  Home: "first", End: "last", p: "present", a: "ask", l: "lines", q: "code",
  1: "option1", 2: "option2", 3: "option3", 4: "option4",
};
/** @type {Record<string, string>} */
const SHIFTED_KEYS = { ArrowRight: "later", ArrowLeft: "earlier" };

/** @param {KeyboardEvent} event */
function commandFor({ key, shiftKey }) {
  if (key?.length === 1) return KEYS[key.toLowerCase()];
  return (shiftKey ? SHIFTED_KEYS : KEYS)[key];
}

/** @param {Board} board */
function listenForKeys(board) {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  // A widget reached with Tab keeps its own arrow keys. One that was merely clicked last does not.
  let tabbed = false;
  document.addEventListener("pointerdown", () => { tabbed = false; }, options);
  document.addEventListener("keydown", (event) => {
    if (!board.root.isConnected) return listening.abort();
    tabbed ||= event.key === "Tab";
    const { target, key } = event;
    const name = key === "Escape" && board.presenting ? "present" : commandFor(event);
    if (!(name in board.commands) || event.ctrlKey || event.metaKey || event.altKey || !board.root.checkVisibility()) return;
    if (target.closest(":is(.ct-strip, .ct-control) input") && /^(Arrow|Home|End)/.test(key)) return;
    if (!board.root.contains(target)) {
      if (target.closest("textarea, canvas, [role=dialog], [role=listbox], [aria-expanded=true]:not(.ct-term)")) return;
      const typing = target.matches("input:not([type=radio], [type=checkbox], [type=range], [type=file])");
      const closedList = target.matches("[role=combobox]") && (!tabbed || key.startsWith("Arrow"));
      const ownsArrows = tabbed && target.closest("input, [role=radio], [role=slider], [role=tab], [role=radiogroup]");
      if (!key.startsWith("Page") && ((typing && !closedList) || ownsArrows)) return;
    }
    event.preventDefault();
    event.stopPropagation();
    board.commands[name]();
  }, options);
}

// Safari's Tab key passes over a part that scrolls, such as a wide table on a phone, unless it is made a stop.
const scrollers = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (!target.isConnected) scrollers.unobserve(target);
    else if (target.scrollWidth > target.clientWidth || target.scrollHeight > target.clientHeight + 1) target.setAttribute("tabindex", "0");
  }
});
new MutationObserver((changes) => {
  for (const added of changes.flatMap(({ addedNodes }) => [...addedNodes])) {
    if (!(added instanceof Element)) continue;
    for (const part of [added, ...added.querySelectorAll(".ct-grid")]) if (part.matches(".ct-grid, [data-form]")) scrollers.observe(part);
  }
}).observe(document.body, { childList: true, subtree: true });
