// Joins a board to Streamlit. The browser steps through the frames it has, and asks the server for those near by.

const AHEAD = [0, 1, 2, 3, -1, 4, 5, 6, -2];
const QUIET_TIME = 150;
const KEPT_FRAMES = 300;

function child(component, className) {
  const { parentElement } = component;
  parentElement.own ??= parentElement.appendChild(Object.assign(document.createElement("div"), { className }));
  return parentElement.own;
}

function wanted(board) {
  const later = board.frames.get(board.step)?.later ?? board.step;
  const near = [...AHEAD.map((offset) => board.step + offset), later];
  return [...new Set(near)].filter((step) => step >= 0 && step < board.length && !board.has(step));
}

function report(board) {
  if (!board.root.isConnected) return;
  if (board.frames.size > KEPT_FRAMES) {
    for (const step of board.frames.keys()) if (Math.abs(step - board.step) > 10) board.frames.delete(step);
    const used = new Set([...board.frames.values()].flatMap((frame) => [...frame.views, ...frame.before].map((view) => view.scene)));
    for (const key of board.scenes.keys()) if (!used.has(key)) board.scenes.delete(key);
  }
  board.timer = null;
  board.component.setStateValue("position", {
    deck: board.deck, step: board.step, moves: board.moves, moved: board.moves > board.component.data.moves,
    wanted: wanted(board),
    scenes: [...board.scenes.keys()].slice(-24), asked: ++board.asked,
  });
}

// At once if frames are running short; otherwise when the learner pauses.
function reportSoon(board) {
  const urgent = wanted(board).some((step) => step >= board.step && step <= board.step + 2);
  if (board.timer && board.urgent) return;
  clearTimeout(board.timer);
  Object.assign(board, { urgent, timer: setTimeout(() => report(board), urgent ? 30 : QUIET_TIME) });
}

function showAddress(board) {
  const query = board.component.data.query;
  history.replaceState(history.state, "", location.pathname + (query && `?${query}&step=${board.step + 1}`));
}

function fillWindow(root) {
  if (!root.isConnected || root.popover) return;
  const top = root.getBoundingClientRect().top + (root.closest("[data-testid=stMain]")?.scrollTop ?? 0);
  root.style.setProperty("--board-height", `calc(100vh - ${Math.round(top) + 6}px)`);
}

let plotlyLoaded;
function plotly() {
  return (plotlyLoaded ??= new Promise((resolve) => {
    const onload = () => resolve(window.Plotly);
    document.head.append(Object.assign(document.createElement("script"), { src: "chalktree-plotly.js", onload }));
  }));
}

function newBoard(root) {
  const board = new Board(root, {
    plotly,
    act: (action) => board.component.setTriggerValue("action", { deck: board.deck, step: board.step, action }),
    moved: () => {
      board.moves += 1;
      reportSoon(board);
      clearTimeout(board.addressTimer);
      board.addressTimer = setTimeout(() => root.isConnected && showAddress(board), QUIET_TIME);
    },
  });
  new ResizeObserver(() => fillWindow(root)).observe(root.closest("[data-testid=stMainBlockContainer]") ?? root);
  return Object.assign(board, { moves: 0, asked: 0 });
}

window.chalktree = {
  ...studyParts,

  board(component) {
    const root = child(component);
    const board = (root.board ??= newBoard(root));
    const { data } = component;
    board.component = component;
    // The server's step counts only if it has heard of every move made here.
    const current = data.moves >= board.moves || data.deck !== board.deck;
    board.moves = Math.max(board.moves, data.moves);
    fillWindow(root);
    board.update({ ...data, step: current ? data.step : undefined });
    showAddress(board);
    if (!board.has(board.step) || data.unfinished) reportSoon(board);
  },

  blocks(component) {
    const root = child(component, "ct ct-flow");
    if (root.shown !== component.data) root.innerHTML = root.shown = component.data;
    root.onclick = ({ target }) => {
      const equation = target.closest(".ct-equation");
      const { action } = target.closest("button")?.dataset ?? {};
      if (action) component.setTriggerValue("action", JSON.parse(action));
      else if (equation && getSelection().isCollapsed) copyLatex(equation, "LaTeX ✓");
    };
  },
};
// A link has been followed by now. Only a board keeps the address true, and a stale one would win at the next reload.
history.replaceState(history.state, "", location.pathname);
window.dispatchEvent(new Event("chalktree"));

export default () => {};
