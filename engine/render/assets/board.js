// The board: trees, arithmetic, rows and step controls. It shows the frames of `render/frames.py`.
//
// A step is painted from frames that are already here, and the host hears of it afterwards:
//   host.moved(board)   `step` or `manner` changed, or a frame is missing
//   host.act(action)    an action link was pressed
//   host.presented()    optional; the board began or ceased to fill the screen
//   host.unfolds()      optional; whether a click on a folded node is an action

const PLAY_INTERVAL = 2200;
const TYPE_SIZES = [1, 0.92, 0.84];
const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7", earlier: "M12 5l-7 7 7 7M19 5l-7 7 7 7", back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7", later: "M5 5l7 7-7 7M12 5l7 7-7 7", last: "M18 5v14M6 5l8 7-8 7",
  play: "M7 4l13 8-13 8z", pause: "M8 5v14M16 5v14",
};

class Board {
  /** @type {string} */
  deck;
  step = 0;
  first = 0;
  length = 1;
  /** @type {Manner} */
  manner = { pace: "whole", listing: "", all_scores: false };
  presenting = false;
  /** The step on screen. @type {number | null} */
  painted = null;
  /** The HTML in each part around the body. @type {Map<string, string>} */
  around = new Map();
  /** @type {TreeView[]} */
  views = [];
  /** @type {Map<number, Frame>} */
  frames = new Map();
  /** @type {Map<string, Scene>} */
  scenes = new Map();
  /** @type {WeakMap<Frame, string>} */
  typeSizes = new WeakMap();

  /** @param {HTMLElement} root @param {Host} host */
  constructor(root, host) {
    this.root = root;
    this.host = host;
    /** @param {keyof typeof ICONS} name */
    const button = (name) => `<button data-command="${name}" data-word="${name}">${icon(ICONS[name])}</button>`;
    /** @param {string} name */
    const toggle = (name) =>
      `<button data-command="${name}" data-hint="${name}_help" aria-pressed="false"><span data-text="${name}"></span></button>`;
    root.className = "ct ct-board";
    root.innerHTML = `
      <section class="ct-panel"><header><h2></h2><span class="ct-where"></span></header><nav></nav>
        <div class="ct-body" tabindex="0" aria-live="polite"></div></section>
      <div class="ct-views" role="group"><div class="ct-plane"></div><div class="ct-stage"></div></div>
      <aside class="ct-aside" tabindex="0"></aside><aside class="ct-listing"></aside>
      <footer class="ct-controls">${button("first")}${button("earlier")}
        <button data-command="back">${icon(ICONS.back)}<span data-text="back"></span></button>
        <button data-command="next" class="ct-primary"><span data-text="next"></span>${icon(ICONS.next)}</button>
        ${button("later")}${button("last")}${button("play")}
        <input type="range" data-word="step"><output></output>
        ${["listing", "lines", "ask", "present"].map(toggle).join("")}
      </footer>`;
    /** @type {Record<string, () => void>} */
    this.commands = {
      first: () => this.go(this.first),
      earlier: () => this.goEarlier(),
      back: () => this.go(this.step - 1),
      next: () => {
        if (!this.reveal()) this.go(this.step + 1, true);
      },
      later: () => this.go(this.frames.get(this.step)?.later ?? this.step + 1, true),
      last: () => this.go(this.length - 1),
      play: () => this.play(!this.player),
      ask: () => this.choose({ pace: this.manner.pace === "asking" ? "whole" : "asking" }),
      lines: () => this.choose({ pace: this.manner.pace === "lines" ? "whole" : "lines" }),
      listing: () => this.choose({ listing: this.manner.listing ? "" : "words" }),
      in_words: () => this.choose({ listing: "words" }),
      in_python: () => this.choose({ listing: "python" }),
      scores: () => this.choose({ all_scores: !this.manner.all_scores }),
      present: () => this.present(!this.presenting),
    };
    root.addEventListener("click", (event) => this.clicked(event.target));
    this.scrubber = root.querySelector("input");
    this.scrubber.oninput = () => this.go(this.scrubber.valueAsNumber);
    this.part(".ct-body").oninput = () => this.followStrip();
    document.addEventListener("fullscreenchange", () => {
      if (!document.fullscreenElement) this.present(false);
    });
    new ResizeObserver(() => this.refit()).observe(root);
    listenForKeys(this);
  }

  /** @param {string} selector */
  part(selector) {
    return this.root.querySelector(selector);
  }

  // `deck` names what the frames belong to. `step` and `manner` are left out to stay as the learner has them.
  /** @param {BoardData} data */
  update({ deck, first, length, step = this.step, manner = this.manner, frames, scenes, words, layout, language }) {
    if (deck !== this.deck) {
      this.frames.clear();
      this.scenes.clear();
    }
    this.adopt(manner, deck !== this.deck);
    this.deck = deck;
    this.first = first;
    this.length = length;
    this.words = words;
    this.step = Math.min(step, length - 1);
    this.root.lang = language;
    this.root.dataset.layout = layout;
    for (const [number, frame] of Object.entries(frames)) this.frames.set(Number(number), frame);
    for (const [key, scene] of Object.entries(scenes)) this.scenes.set(key, scene);
    this.paint();
    this.rehearseSoon(); // the next step may have only just come
  }

  /** @param {number} step */
  has(step) {
    return this.frames.get(step)?.scenes.every((key) => this.scenes.has(key)) ?? false;
  }

  // The commands add whether they lead forwards, for a host that carries on past the end.
  /** @param {number | null} step */
  go(step, _forwards = false) {
    if (step === null || step === undefined) return;
    const target = Math.min(Math.max(step, this.first), this.length - 1);
    if (target === this.step) return;
    this.step = target;
    this.paint();
    this.host.moved(this);
  }

  goEarlier() {
    this.go(this.frames.get(this.step)?.earlier ?? this.step - 1);
  }

  paint() {
    const glide = rememberDots(this.part(".ct-stage")); // before any change, which would cost a layout
    Object.assign(this.scrubber, { min: this.first, max: this.length - 1, value: this.step });
    this.part("output").textContent = `${this.step + 1} / ${this.length}`;
    this.root.classList.toggle("ct-waiting", !this.has(this.step));
    if (!this.has(this.step) || this.painted === this.step) return;
    const frame = this.frames.get(this.step);
    const relabel = this.painted === null || this.views.length !== frame.views.length;
    this.painted = this.step;
    closeMeaning();
    this.part(".ct-body").scrollTop = 0;
    this.write(this.part(".ct-panel"), frame);
    this.questioning?.begin(this.step, frame);
    if (this.root.matches(".ct-exploring")) this.around.clear();
    this.root.classList.remove("ct-exploring");
    this.root.classList.toggle("ct-no-aside", !frame.aside);
    this.root.classList.toggle("ct-tall-aside", Boolean(frame.task) || frame.aside.split("<tr").length > 9 || (!relabel && this.root.matches(".ct-tall-aside")));
    const roomFor = innerWidth > 820 ? 7 : 4;
    this.root.classList.toggle("ct-wide-aside", frame.aside.includes("ct-long") || frame.aside.split("</th>").length > roomFor + 1);
    this.part(`nav [data-step="${this.step}"]`)?.setAttribute("aria-current", "step");
    this.showSeen(frame);
    this.showListing(frame);
    for (const equation of this.root.querySelectorAll(".ct-equation")) equation.title = this.words.copy;
    if (relabel) this.label();
    this.part(".ct-body").style.fontSize = this.typeSizes.get(frame) ?? this.fitType();
    this.scrollToRows();
    glide();
    this.root.dataset.step = String(this.step);
    this.rehearseSoon();
  }

  /** All that lies around the body, as far as the class may see it. @param {Frame} frame */
  showSeen(frame) {
    const seen = this.questioning?.seen() ?? frame;
    if (this.questioning) {
      this.part(".ct-panel h2").innerHTML = seen.title;
      this.part(".ct-panel .ct-where").innerHTML = seen.where;
    }
    for (const [name, html] of Object.entries({ aside: seen.aside, stage: seen.picture, plane: seen.plane })) this.fill(name, html);
    const born = seen.views.map((view) => Object.keys(this.scenes.get(view.scene).steps).length - (view.marks.hidden?.length ?? 0));
    this.root.classList.toggle("ct-planar", Boolean(seen.plane));
    this.root.classList.toggle("ct-staged", Boolean(seen.picture));
    this.root.classList.toggle("ct-treeless", Boolean(seen.picture) && born.every((count) => count === 1));
    this.questioning?.cover();
    this.showViews(seen.views);
  }

  /** @param {string} name @param {string} html */
  fill(name, html) {
    if (this.around.get(name) !== html) this.part(`.ct-${name}`).innerHTML = html;
    this.around.set(name, html);
  }

  /** @param {View[]} views */
  showViews(views) {
    while (this.views.length > views.length) this.views.pop().element.remove();
    while (this.views.length < views.length) {
      this.views.push(new TreeView((step, node) => this.nodeClicked(step, node)));
      this.part(".ct-plane").before(this.views.at(-1).element);
    }
    for (const [place, view] of views.entries()) {
      const overview = this.manner.pace === "asking" ? "" : this.scenes.get(view.overview)?.html;
      this.views[place].show(view, this.scenes.get(view.scene), Boolean(this.questioning), overview);
    }
  }

  /** @param {number | null} step @param {Element} node */
  nodeClicked(step, node) {
    this.go(step);
    if (node.matches(".folded") && this.host.unfolds?.()) this.host.act(["unfold", Number(node.getAttribute("data-node"))]);
  }

  /** @param {Frame} frame */
  showListing(frame) {
    const isOpen = Boolean(this.manner.listing && frame.listing);
    this.part("[data-command=listing]").hidden = !frame.listing;
    this.root.dataset.listing = isOpen ? this.manner.listing : "";
    if (!isOpen) return;
    this.fill("listing", this.scenes.get(frame.listing).html);
    const lines = this.part(`.ct-listing [data-form=${this.manner.listing}]`);
    const task = this.questioning?.open && this.manner.pace === "asking" && frame.unanswered.title ? null : frame.task;
    for (const line of lines.querySelectorAll("div")) line.ariaCurrent = line.dataset.task === task ? "step" : null;
    lines.scrollTop = (lines.querySelector("[aria-current]")?.offsetTop ?? 0) - lines.clientHeight / 2;
  }

  label() {
    for (const element of this.root.querySelectorAll("[data-word]")) {
      element.title = element.ariaLabel = this.words[element.dataset.word];
    }
    for (const element of this.root.querySelectorAll("[data-hint]")) element.title = this.words[element.dataset.hint];
    for (const element of this.root.querySelectorAll("[data-text]")) element.textContent = this.words[element.dataset.text];
    this.part(".ct-views").ariaLabel = this.words.tree;
  }

  refit() {
    this.typeSizes = new WeakMap();
    this.fitType();
  }

  // A long step gets slightly smaller type before it gets a scroll bar.
  fitType(body = this.part(".ct-body")) {
    for (const size of TYPE_SIZES) {
      body.style.fontSize = `${size}em`;
      if (body.scrollHeight <= body.clientHeight + 1) break;
    }
    return body.style.fontSize;
  }

  // Finding that size takes several layouts, so for the next step it is done out of sight, while the learner reads.
  rehearseSoon() {
    clearTimeout(this.rehearsal);
    this.rehearsal = setTimeout(() => this.rehearse(), 90);
  }

  rehearse() {
    const frame = this.frames.get(this.step + 1);
    if (!frame || this.typeSizes.has(frame) || !this.root.isConnected) return;
    const panel = document.importNode(this.part(".ct-panel"), true);
    panel.style.visibility = "hidden";
    this.write(panel, frame);
    this.root.append(panel);
    this.typeSizes.set(frame, this.fitType(panel.querySelector(".ct-body")));
    panel.remove();
  }

  /** @param {Element} panel @param {Frame} frame */
  write(panel, frame) {
    const parts = { h2: frame.title, ".ct-where": frame.where, nav: frame.outline, ".ct-body": frame.body };
    for (const [selector, html] of Object.entries(parts)) panel.querySelector(selector).innerHTML = html;
  }

  scrollToRows() {
    const aside = this.part(".ct-aside");
    const row = aside.querySelector("tr.ct-best") ?? aside.querySelector("tbody tr:not(.ct-faint)");
    const lead = row?.matches(".ct-best") ? aside.clientHeight / 2 : (aside.querySelector("thead")?.offsetHeight ?? 0) + (row?.offsetHeight ?? 0);
    const top = row ? row.getBoundingClientRect().top - aside.getBoundingClientRect().top + aside.scrollTop : 0;
    aside.scrollTop = aside.querySelector(".ct-curve, .ct-line") ? 0 : top - lead;
    const column = aside.querySelector(":scope > .ct-grid th.ct-marked");
    const pinned = column?.parentElement.lastElementChild;
    if (column) aside.scrollLeft += column.getBoundingClientRect().right - pinned.getBoundingClientRect().left;
    else aside.scrollLeft = 0;
  }

  followStrip() {
    followCut(this.root, this.part(".ct-strip"), this.frames.get(this.painted).slots);
  }

  reveal() {
    if (this.painted !== this.step || !this.questioning?.answer()) return false;
    const glide = rememberDots(this.part(".ct-stage"));
    this.showSeen(this.questioning.frame);
    if (this.root.matches(".ct-exploring")) this.followStrip();
    this.showListing(this.questioning.frame);
    this.scrollToRows();
    glide();
    this.part(".ct-asked, .ct-body > .ct-unsaid")?.scrollIntoView({ block: "nearest" });
    return true;
  }

  /** @param {Partial<Manner>} changes */
  choose(changes) {
    this.adopt({ ...this.manner, ...changes });
    this.paint();
    this.host.moved(this);
  }

  /** With another deck or pace, no step counts as painted, and none as answered. @param {Manner} manner */
  adopt(manner, isNewDeck = false) {
    if (isNewDeck || manner.pace !== this.manner.pace) {
      this.questioning?.uncover();
      this.questioning = manner.pace === "whole" ? null : new Asking(this.root, manner.pace === "lines");
      this.painted = null;
    }
    this.manner = manner;
    const pressed = { ask: manner.pace === "asking", lines: manner.pace === "lines", listing: manner.listing !== "" };
    for (const [name, on] of Object.entries(pressed)) this.part(`[data-command=${name}]`).ariaPressed = String(on);
    this.root.classList.toggle("ct-asking", manner.pace !== "whole");
    this.root.classList.toggle("ct-all-scores", manner.all_scores);
    if (this.painted !== null && this.has(this.painted)) this.showListing(this.frames.get(this.painted));
  }

  /** @param {boolean} on */
  play(on) {
    clearInterval(this.player);
    const advance = () => {
      if (!this.root.isConnected || (this.step === this.length - 1 && !this.questioning?.questions.length)) this.play(false);
      else if (this.has(this.step)) this.commands.next();
    };
    this.player = on ? setInterval(advance, PLAY_INTERVAL) : null;
    this.part("[data-command=play]").innerHTML = icon(on ? ICONS.pause : ICONS.play);
    if (on && this.step === this.length - 1) this.go(this.first);
    else if (on) advance();
  }

  /** As a popover the board lies above everything else, wherever it is in the page. @param {boolean} on */
  present(on) {
    if (on === this.presenting) return;
    this.presenting = on;
    this.part("[data-command=present]").ariaPressed = String(on);
    this.root.popover = on ? "manual" : null;
    if (on) {
      this.part(":is(.ct-body, .ct-aside):focus")?.blur(); // after a click there, WebKit would draw a frame around it
      this.root.showPopover();
      document.documentElement.requestFullscreen?.().then(() => this.liftAboveFullScreen(), () => {});
    } else if (document.fullscreenElement) document.exitFullscreen();
    this.host.presented?.();
  }

  liftAboveFullScreen() {
    if (!this.presenting) return;
    this.root.hidePopover();
    this.root.showPopover();
  }

  /** @param {Element} target */
  clicked(target) {
    const { command, step, action } = target.closest("button")?.dataset ?? {};
    const equation = this.root.matches(".ct-exploring") ? null : equationToCopy(target);
    if (command) this.commands[command]();
    else if (step) this.go(Number(step));
    else if (action) this.host.act(JSON.parse(action));
    else if (equation) copyLatex(equation, this.words.copied);
    if (step || ["next", "back", "first", "last"].includes(command)) this.showHeading();
  }

  // On a phone the whole page scrolls, and the next step would open halfway down.
  showHeading() {
    const panel = this.part(".ct-panel");
    const margin = parseFloat(getComputedStyle(panel).scrollMarginTop);
    if (margin && panel.getBoundingClientRect().top < margin) panel.scrollIntoView();
  }
}

// A term or a count within it has a use of its own for a tap.
/** @param {Element} clicked */
function equationToCopy(clicked) {
  return getSelection().isCollapsed && !clicked.closest(".ct-term, [data-rows]") ? clicked.closest(".ct-equation") : null;
}

// The clipboard API is closed to a class server on plain HTTP; the copy event is not.
/** @param {HTMLElement} equation @param {string} confirmation */
function copyLatex(equation, confirmation) {
  document.addEventListener("copy", (event) => {
    event.clipboardData.setData("text/plain", equation.dataset.latex);
    event.preventDefault();
    equation.dataset.copied = confirmation;
    setTimeout(() => delete equation.dataset.copied, 1200);
  }, { once: true, capture: true });
  document.execCommand("copy");
}
