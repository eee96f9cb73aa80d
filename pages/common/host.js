// Joins a board to Streamlit. The browser steps through the frames it has, and asks the server for those near by.
// A plain step goes to the server's feed (`feed.py`), and whatever the page must hear at once goes through Streamlit.

const NEAR = [0, 1, 2, 3, -1];
const FURTHER = [4, 5, 6, -2];
const HURRIED_STEP = 1000;
const FEED_PATIENCE = 10_000;
const QUIET_TIME = 150;
const URGENT_TIME = 30;
const KEPT_FRAMES = 300;
const PAGE_LINKS = "a[href]:not([aria-current=page], [target=_blank], [download])";
const PAGE_CHANGE_TIME = 2000;

/** @type {Board} */
let lastBoard;

// The link to the step as a QR code, which the server draws only for a board that is being presented.
class LinkCode {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.button = document.createElement("button");
    Object.assign(this.button, { className: "ct-code", ariaPressed: "false" }).dataset.command = "code";
  }

  /** Without a drawing, it leaves no trace on the board. @param {string | null} drawing */
  show(drawing, isCurrent = true) {
    const { board, button } = this;
    board.root.classList.toggle("ct-coded", Boolean(drawing));
    if (drawing) {
      button.innerHTML = drawing;
      button.title = button.ariaLabel = board.words.code;
      button.classList.toggle("ct-stale", !isCurrent);
      board.commands.code = () => { button.ariaPressed = String(button.ariaPressed !== "true"); };
      if (button.isConnected) return;
      board.part(".ct-panel").append(button);
    } else if (button.isConnected) {
      button.remove();
      button.ariaPressed = "false";
      delete board.commands.code;
    } else return;
    board.refit();
  }
}

class BoardHost {
  moves = 0;
  asked = 0;
  urgent = false;
  silentUntil = 0;
  movedAt = -Infinity;
  hurried = false;
  feeding = false;

  /** @param {HTMLElement} root */
  constructor(root, Kind = Board) {
    this.root = root;
    this.board = new Kind(root, this);
    this.code = new LinkCode(this.board);
    // A link in a step may lead to another page's board, and the lecture goes on there.
    if (lastBoard?.presenting) this.board.present(true);
    if (lastBoard) lastBoard.presenting = false;
    lastBoard = this.board;
    new ResizeObserver(() => this.fillWindow()).observe(root.closest("[data-testid=stMainBlockContainer]") ?? root);
    // A click elsewhere may lead to another page, and the board would be gone before it had reported.
    const leaving = new AbortController();
    document.addEventListener("pointerdown", ({ target }) => {
      if (!root.isConnected) leaving.abort();
      else if (!root.contains(target)) this.reportNow();
    }, { capture: true, signal: leaving.signal });
    // Once another page has been asked for, news from this one would call it back.
    document.addEventListener("click", ({ target }) => {
      if (target.closest?.(PAGE_LINKS)) this.silentUntil = performance.now() + PAGE_CHANGE_TIME;
    }, { capture: true, signal: leaving.signal });
  }

  /** @param {BoardComponent} component */
  show(component) {
    const { board } = this;
    const { data } = component;
    this.component = component;
    // The server's step counts only if it has heard of every move made here.
    const current = data.moves >= this.moves || data.deck !== board.deck;
    this.moves = Math.max(this.moves, data.moves);
    this.fillWindow();
    if (data.deck !== board.deck) this.silentUntil = 0;
    const wasMoved = data.deck === board.deck && data.step !== board.step;
    board.update(current ? data : { ...data, step: undefined, manner: undefined });
    // The keeper hears nothing from a run of the board alone, and would miss a return to the step that it last heard.
    if (!current || wasMoved) this.note();
    if (!board.has(board.step) || data.unfinished || data.moves < this.moves) this.reportSoon();
    this.presented();
  }

  presented() {
    if (!this.component) return;
    const { board, component: { data } } = this;
    this.code.show(board.presenting ? data.code : null, data.moves >= this.moves);
    if (data.linked && board.presenting !== (data.code !== null)) this.reportSoon();
  }

  moved() {
    this.moves += 1;
    this.hurried = performance.now() - this.movedAt < HURRIED_STEP;
    this.movedAt = performance.now();
    this.code.button.classList.add("ct-stale");
    this.reportSoon();
    this.note();
  }

  note() {
    keeper.noteBoard(this.component.data.page, this.board.step, this.board.manner);
  }

  /** What the lesson keeps beside the step. @returns {object} */
  choices() {
    return { manner: this.board.manner };
  }

  /** @param {Action} action */
  act(action) {
    this.reportNow();
    this.silentUntil = performance.now() + PAGE_CHANGE_TIME; // it may lead to another page
    this.component.setTriggerValue("action", { deck: this.board.deck, step: this.board.step, action });
  }

  unfolds() {
    return this.component.data.page === "tree";
  }

  wanted() {
    const { board } = this;
    const later = board.frames.get(board.step)?.later ?? board.step;
    const near = [...[...NEAR, ...(this.hurried ? FURTHER : [])].map((offset) => board.step + offset), later];
    return [...new Set(near)].filter((step) => step >= board.first && step < board.length && !board.has(step));
  }

  /** Whether nothing around the board depends on what it has to say. */
  isPlainStep() {
    const { board, component: { data } } = this;
    return same(board.manner, data.manner) && data.code === null && !(data.linked && board.presenting);
  }

  // Only Streamlit's own messages are sure to arrive before the click that follows them.
  reportNow() {
    if (this.timer || this.feeding) this.report(false);
  }

  report(mayFeed = this.isPlainStep()) {
    if (!this.root.isConnected) return;
    clearTimeout(this.timer);
    if (performance.now() < this.silentUntil || (mayFeed && this.feeding)) {
      this.timer = setTimeout(() => this.report(), URGENT_TIME);
      return;
    }
    const { deck, step, frames, scenes } = this.board;
    if (frames.size > KEPT_FRAMES) {
      for (const number of frames.keys()) if (Math.abs(number - step) > 10) frames.delete(number);
      const used = new Set([...frames.values()].flatMap((frame) => frame.scenes));
      for (const key of scenes.keys()) if (!used.has(key)) scenes.delete(key);
    }
    this.timer = null;
    this.asked += 1;
    const position = {
      deck, step, ...this.choices(), moves: this.moves, moved: this.moves > this.component.data.moves,
      wanted: this.wanted(), scenes: [...scenes.keys()].slice(-24), asked: this.asked, presenting: this.board.presenting,
    };
    if (mayFeed) this.feed(position);
    else this.component.setStateValue("position", position);
  }

  /** @param {{ deck: string }} position */
  async feed(position) {
    this.feeding = true;
    const request = { method: "POST", body: JSON.stringify(position), signal: AbortSignal.timeout(FEED_PATIENCE) };
    const reply = await keeper.collect("step", request);
    const fed = reply?.status === 200 ? await reply.json().catch(nothing) : null;
    this.feeding = false;
    if (!this.root.isConnected || position.deck !== this.board.deck) return;
    if (!fed) return this.report(false);
    this.board.update({ ...this.component.data, ...fed, step: undefined, manner: undefined });
    if (!this.board.has(this.board.step) || fed.unfinished) this.reportSoon();
  }

  // At once if frames are running short; otherwise when the learner pauses.
  reportSoon() {
    if (this.timer && this.urgent) return;
    clearTimeout(this.timer);
    this.urgent = this.wanted().some((step) => step >= this.board.step && step <= this.board.step + 2);
    this.timer = setTimeout(() => this.report(), this.urgent ? URGENT_TIME : QUIET_TIME);
  }

  fillWindow() {
    const { root } = this;
    if (!root.isConnected || root.popover) return;
    const top = root.getBoundingClientRect().top + (root.closest("[data-testid=stMain]")?.scrollTop ?? 0);
    root.style.setProperty("--board-height", `calc(100vh - ${Math.round(top) + 6}px)`);
  }
}

class PathHost extends BoardHost {
  /** @param {HTMLElement} root */
  constructor(root) {
    super(root, PathBoard);
  }

  /** @override */
  note() {
    keeper.noteLearning(this.choices().learning);
  }

  /** @override */
  isPlainStep() {
    return false;
  }

  /** @override */
  choices() {
    return { learning: /** @type {PathBoard} */ (this.board).learning };
  }
}

// Explanation blocks in the flow of a page.
class Blocks {
  shown = "";

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    root.className = "ct ct-flow";
  }

  /** @param {Component<string>} component */
  show(component) {
    if (this.shown !== component.data) {
      const glide = rememberDots(this.root);
      this.root.innerHTML = component.data;
      glide();
    }
    this.shown = component.data;
    this.root.onclick = ({ target }) => {
      const equation = equationToCopy(target);
      const { action, command } = target.closest("button")?.dataset ?? {};
      if (action) component.setTriggerValue("action", JSON.parse(action));
      else if (command === "scores") component.setTriggerValue("action", [command]);
      else if (equation) copyLatex(equation, "LaTeX ✓");
    };
  }
}

/**
 * A function for Streamlit to call whenever a component has new data. Each component gets one `Part`, which lasts.
 * @param {new (root: HTMLElement) => { show(component: Component): void }} Part
 * @returns {(component: Component) => void}
 */
function shownBy(Part) {
  const parts = new WeakMap();
  return (component) => {
    const parent = component.parentElement;
    if (!parts.has(parent)) parts.set(parent, new Part(parent.appendChild(document.createElement("div"))));
    parts.get(parent).show(component);
  };
}

// Closing a menu with Esc would drop a number that was just typed in it. Leaving the box first keeps it.
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches?.("input, textarea, canvas") && !event.target.matches("[type=radio], [type=checkbox], [type=range]");
  if (event.key === "Escape" && event.target.matches?.("[data-testid=stPopoverBody] input:not([role=combobox])")) {
    event.target.closest("[data-testid=stPopoverBody]").focus();
    event.target.blur();
  } else if (event.key?.toLowerCase() === "z" && (event.ctrlKey || event.metaKey) && !typing) {
    document.querySelector(`.st-key-${event.shiftKey ? "redo" : "undo"} button`)?.click();
  }
}, { capture: true });

// This runs a second time if the server is updated under an open page, and two keepers would work against each other.
if (window.chalktree) location.reload();

const keeper = new Keeper(BASE_PATH);

window.chalktree = {
  connect: (/** @type {Component} */ component) => keeper.connect(component),
  keep: (/** @type {Component<KeeperData>} */ { data }) => keeper.hear(data),
  keepHistory: (/** @type {Component<HistoryData>} */ { data }) => keeper.hearHistory(data),
  board: shownBy(BoardHost),
  path: shownBy(PathHost),
  blocks: shownBy(Blocks),
  trees: shownBy(TreeRow),
  dial: shownBy(Dial),
};
window.dispatchEvent(new Event("chalktree"));

export default () => {};
