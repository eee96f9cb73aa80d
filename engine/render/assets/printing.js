// On paper every step of a walkthrough is a page. A second board paints each in turn, and its copies are printed.

const SMALLEST_PRINT = 0.4;

/** @param {BoardData[]} decks @param {string[]} names @param {Manner} manner */
function layOutPages(decks, names, manner) {
  document.documentElement.classList.add("ct-printing");
  const pages = document.createElement("div");
  const press = new Board(document.body.appendChild(document.createElement("div")), { moved() {}, act() {} });
  press.root.classList.add("ct-sheet");
  for (const [place, deck] of decks.entries()) {
    press.update({ ...deck, step: deck.first, manner: { ...manner, pace: "whole", listing: "" } });
    for (let step = deck.first; step < deck.length; step += 1) {
      press.go(step);
      pages.append(pageFrom(press, names[place]));
    }
  }
  press.root.remove();
  pages.id = "pages";
  document.body.append(pages);
}

function removePages() {
  document.getElementById("pages")?.remove();
  document.documentElement.classList.remove("ct-printing");
}

/** @param {Board} press @param {string} chapter */
function pageFrom(press, chapter) {
  press.part(".ct-controls output").textContent = `${document.title} · ${chapter} · ${press.step + 1} / ${press.length}`;
  for (const part of [press.part(".ct-aside"), press.part(".ct-body"), press.part(".ct-stage")]) shrinkToFit(part);
  // The views would learn their sizes only after the printing.
  for (const view of press.views) {
    Object.assign(view, { width: view.canvas.clientWidth, height: view.canvas.clientHeight, seen: null }).fit();
    view.place();
  }
  const page = document.importNode(press.root, true);
  for (const dot of page.querySelectorAll("[data-dot]")) dot.style.translate = "";
  return page;
}

// Paper cannot scroll.
/** @param {HTMLElement} part */
function shrinkToFit(part) {
  part.style.fontSize = "";
  const usual = parseFloat(getComputedStyle(part).fontSize);
  const overflows = () =>
    part.scrollHeight > part.clientHeight + 1 || [part, ...part.querySelectorAll(".ct-grid")].some((each) => each.scrollWidth > each.clientWidth + 1);
  for (let scale = 0.92; scale > SMALLEST_PRINT && overflows(); scale *= 0.92) part.style.fontSize = `${usual * scale}px`;
}
