// Drives a board from the frames in this file. The address holds the place, as in #prune-3.

/** @type {Walkthrough} */
const { chapters, scenes, words } = JSON.parse(document.getElementById("lesson").textContent);
const tabs = [...document.querySelector(".ct-top nav").getElementsByTagName("a")];
let current = 0;

// Past either end of a chapter the same keys carry on into the next, so a clicker is all that a lecture needs.
class ChapterBoard extends Board {
  /** @override @param {number | null} step */
  go(step, forwards = false) {
    if (step >= this.length && forwards && chapters[current + 1]) openChapter(current + 1, -Infinity);
    else if (step < this.first && current > 0) openChapter(current - 1, Infinity);
    else super.go(step);
  }

  /** @override */
  goEarlier() {
    if (this.step > this.first) super.goEarlier();
    else this.go(this.first - 1);
  }
}

const board = new ChapterBoard(document.querySelector("main"), { moved: showAddress, act() {} });

function showAddress() {
  tabs[current].hash = `${chapters[current].name}-${board.step + 1}`; // a tab leads back to where it was left
  history.replaceState(null, "", tabs[current].hash);
}

/** @param {Walkthrough["chapters"][number]} chapter @returns {BoardData} */
function deckOf({ name, layout, first, length, frames, clicks }) {
  const own = Object.entries(clicks).map(([key, steps]) => [key, { ...scenes[key], steps }]);
  return { deck: name, first, length, frames, scenes: Object.fromEntries(own), words, layout, language: document.documentElement.lang };
}

/** @param {number} place @param {number} step */
function openChapter(place, step) {
  current = place;
  board.update({ ...deckOf(chapters[place]), step: Math.max(step, chapters[place].first) });
  for (const tab of tabs) tab.ariaCurrent = tab === tabs[place] ? "page" : null;
  showAddress();
}

function followAddress() {
  const [name, number] = location.hash.slice(1).split("-");
  const place = chapters.findIndex((chapter) => chapter.name === name);
  openChapter(Math.max(place, 0), place < 0 ? -Infinity : (parseInt(number, 10) || 0) - 1);
}

document.getElementById("theme").onclick = () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};
addEventListener("beforeprint", () => {
  board.present(false);
  removePages();
  layOutPages(chapters.map(deckOf), tabs.map((tab) => tab.textContent), board.manner);
});
addEventListener("afterprint", removePages);
addEventListener("hashchange", followAddress);
followAddress();
