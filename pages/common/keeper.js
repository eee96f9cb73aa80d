// Keeps the learner's work in their browser, and brings it back to the server after any gap. See `keeper.py`.

const RELOAD_AFTER = 4000;
const REFRESH_DELAY = 300;
// A change to one field of a group writes them all, since they make sense only together.
const FIELDS_THAT_GO_TOGETHER = [["preset", "recipe", "pruner"]];

/** @param {unknown} one @param {unknown} other */
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
/** @returns {null} */
const nothing = () => null;

// The stored lesson with only what this tab has changed, so that an older tab cannot undo a newer one's work.
/** @param {Outline} stored @param {Outline} before @param {Outline} now */
function merged(stored, before, now) {
  if (!stored || !before || stored.version !== now.version) return now;
  const changed = Object.keys(now.settings).filter((name) => !same(now.settings[name], before.settings[name]));
  const names = changed.flatMap((name) => FIELDS_THAT_GO_TOGETHER.find((group) => group.includes(name)) ?? [name]);
  const settings = { ...stored.settings, ...Object.fromEntries(names.map((name) => [name, now.settings[name]])) };
  settings.rounds = { ...stored.settings.rounds, ...now.settings.rounds };
  if (same(stored.settings.rounds, before.settings.rounds)) settings.rounds = now.settings.rounds;
  const decided = same(settings.choices, now.settings.choices) ? now.decided : stored.decided;
  return { ...now, settings, decided, new_rows: same(now.new_rows, before.new_rows) ? stored.new_rows : now.new_rows };
}

/** @param {Outline} lesson */
function workIn({ settings, new_rows }) {
  return [settings.choices, settings.recipe, settings.pruner, settings.moves, settings.rounds, new_rows];
}

class Keeper {
  /** What the server has been told of each table, or has said of it. @type {Record<string, Outline>} */
  known = {};
  /** By digest, whether a table that has been asked for is here. @type {Map<string, Promise<boolean>>} */
  fetched = new Map();
  /** Edited tables, which stay listed until the browser has the new version. @type {Set<string>} */
  replaced = new Set();
  notice = new Notice();
  ticket = "";
  newsHeard = 0;
  answered = "";

  /** @param {string} base */
  constructor(base) {
    this.base = base;
    this.store = new BrowserStore(base, () => this.refused());
    this.tab = this.store.tab();
    this.link = history.state?.chalktree && this.tab.lesson ? "" : location.search.slice(1);
    this.connected = new Promise((resolve) => {
      this.onConnected = resolve;
    });
    this.watchConnection();
    this.watchOtherTabs();
  }

  /** @param {Component} component */
  connect(component) {
    this.component = component;
    this.onConnected(true);
  }

  /** @param {string} kind @param {unknown} value */
  say(kind, value) {
    if (!this.isForgetting) this.connected.then(() => this.component.setTriggerValue(kind, value));
  }

  hello() {
    const listed = this.store.listed();
    const { key, lesson, past, future } = this.tab;
    this.known = lesson ? { ...listed, [key]: lesson } : { ...listed };
    this.say("hello", { lesson: lesson ?? listed[this.store.last()], past, future, listed, link: this.link });
  }

  /** @param {string[]} digests */
  async sendTables(digests) {
    const blobs = await Promise.all(digests.map((digest) => this.store.table(digest)));
    this.say("tables", await Promise.all(blobs.filter(Boolean).map(asBase64)));
  }

  /** @param {KeeperData} data */
  hear({ ticket, news, question, key, lesson, page, query, language }) {
    if (ticket !== this.ticket) {
      this.ticket = ticket;
      this.newsHeard = 0;
      this.toldOfRefusal = false;
    }
    document.documentElement.lang = language;
    for (const item of news.filter(({ number }) => number > this.newsHeard)) {
      this.newsHeard = item.number;
      if (item.kind === "leave") this.leave(item.key, item.lesson);
      else if (item.kind === "replace") this.replaced.add(item.key);
      else if (item.kind === "remove") this.remove(item.key);
      else if (item.kind === "forget") this.forget();
      else if (item.kind === "download") this.download(item.order, item.name);
    }
    if (question && question.id !== this.answered) {
      this.answered = question.id;
      if (question.tables) this.sendTables(question.tables);
      else this.hello();
    }
    if (!lesson) return;
    this.link = "";
    this.page = page;
    this.query = query;
    this.setCutOff(false);
    this.keep(key, lesson);
    this.fetchTables(key, lesson);
    if (this.wasRefused) this.refused();
  }

  /** @param {HistoryData} data */
  hearHistory({ words, past, future }) {
    this.notice.words = words;
    if (past && !this.isForgetting) this.store.setTab(Object.assign(this.tab, { past, future }));
  }

  // A board steps without waiting for the server, and a reload must not lose that.
  /** @param {string} page @param {number} step @param {Manner} manner */
  noteBoard(page, step, manner) {
    const { key, lesson } = this.tab;
    if (!lesson) return;
    const query = new URLSearchParams(this.query);
    query.set("step", String(step + 1));
    if (this.query) this.query = query.toString();
    this.keep(key, { ...lesson, settings: { ...lesson.settings, manner, steps: { ...lesson.settings.steps, [page]: step } } });
  }

  /** @param {{ chapter: string }} learning */
  noteLearning(learning) {
    const { key, lesson } = this.tab;
    if (lesson) this.keep(key, { ...lesson, settings: { ...lesson.settings, learning } });
  }

  /** @param {string} key @param {Outline} lesson */
  keep(key, lesson) {
    if (this.isForgetting) return;
    if (key !== this.tab.key) this.list(key, lesson);
    else if (!same(lesson, this.tab.lesson)) {
      // A table that another tab has edited or removed comes back with new work on it, but not with a mere step.
      if (this.store.has(key) || !same(workIn(lesson), workIn(this.tab.lesson))) this.list(key, lesson);
    }
    this.store.setTab(Object.assign(this.tab, { key, lesson }));
    // Safari allows only so many changes of address in a few seconds.
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => this.showAddress(), 100);
  }

  // The mark tells a later visit that the query is no link to follow, but an echo of a lesson that may have moved on.
  showAddress() {
    if (this.isForgetting) return;
    const shown = location.pathname.slice(this.base.length).replace(/\/$/, "") || "grow";
    const query = shown === this.page && this.query ? `?${this.query}` : "";
    history.replaceState({ ...history.state, chalktree: true }, "", location.pathname + query);
  }

  /** @param {string} key @param {Outline} lesson */
  async fetchTables(key, lesson) {
    const digests = stubsOf(lesson).filter((stub) => stub.fits).map((stub) => stub.digest);
    for (const digest of digests) if (!this.fetched.has(digest)) this.fetched.set(digest, this.fetchTable(digest));
    const arrived = await Promise.all(digests.map((digest) => this.fetched.get(digest)));
    if (arrived.every(Boolean) && key === this.tab.key) this.unlistReplaced();
  }

  /** @param {string} digest */
  async fetchTable(digest) {
    if (await this.store.table(digest)) return true;
    const reply = await this.collect(digest);
    const content = reply?.ok ? await reply.blob().catch(nothing) : null;
    if (!content || this.isForgetting) {
      this.fetched.delete(digest);
      return false;
    }
    await this.store.setTable(digest, content);
    this.store.dropUnusedTables(this.tab);
    return true;
  }

  // One that holds another tab's work stays, since the edited table has only this tab's.
  unlistReplaced() {
    this.replaced.delete(this.tab.key);
    for (const [key, stored] of Object.entries(this.store.listed([...this.replaced]))) {
      if (same(workIn(stored), workIn(this.known[key] ?? stored))) this.store.unlist(key);
      else this.isStale = true;
    }
    this.replaced.clear();
  }

  /** @param {string} name @param {RequestInit} [request] */
  collect(name, request) {
    return fetch(`${this.base}chalktree/${this.ticket}/${name}`, request).catch(nothing);
  }

  refused() {
    this.wasRefused = true;
    if (this.toldOfRefusal || !this.page) return;
    this.toldOfRefusal = true;
    this.say("refused", true);
  }

  /** @param {string} key @param {Outline} lesson */
  list(key, lesson) {
    this.store.setListed(key, merged(this.store.listed([key])[key], this.known[key], lesson));
    this.known[key] = lesson;
  }

  /** @param {string} key @param {Outline} lesson */
  leave(key, lesson) {
    this.replaced.clear(); // the version that was to replace them may never be fetched now
    this.list(key, lesson);
  }

  /** @param {string} key */
  remove(key) {
    this.store.unlist(key);
    this.fetched.clear();
    this.store.dropUnusedTables({}, true);
  }

  async forget() {
    this.isForgetting = true;
    await this.store.clear();
    this.startAfresh();
  }

  /** @param {string} order @param {string} name */
  async download(order, name) {
    const slow = setTimeout(() => this.notice.show("making", name), 400);
    const reply = await this.collect(order);
    const content = reply?.ok ? await reply.blob().catch(nothing) : null;
    clearTimeout(slow);
    this.notice.hide("making");
    if (!content) return this.notice.show("not_made", name, reply?.status === 409 ? await reply.text() : "");
    const href = URL.createObjectURL(content);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  watchConnection() {
    const app = document.querySelector("[data-testid=stApp]");
    const isConnected = () => app.dataset.testConnectionState === "CONNECTED";
    new MutationObserver(() => {
      if (isConnected()) setTimeout(() => this.hello());
      else this.setCutOff(true);
    }).observe(app, { attributeFilter: ["data-test-connection-state"] });
    addEventListener("offline", () => {
      if (!/^(localhost|127\.)/.test(location.hostname)) this.setCutOff(true);
    });
    addEventListener("online", () => {
      if (isConnected()) this.setCutOff(false);
    });
    // Streamlit waits ever longer between its tries, and may give up. Nothing is lost by starting the page afresh.
    setInterval(async () => {
      if (isConnected()) {
        this.backSince = 0;
        return;
      }
      closeConnectionDialog();
      const reply = await fetch(`${this.base}_stcore/health`, { cache: "no-store" }).catch(nothing);
      this.backSince = reply?.ok ? this.backSince || Date.now() : 0;
      if (this.backSince && Date.now() - this.backSince > RELOAD_AFTER && !this.wasRefused && !isConnected()) location.reload();
    }, 1000);
  }

  /** @param {boolean} on */
  setCutOff(on) {
    document.body.classList.toggle("ct-offline", on);
    if (on) this.notice.show("offline");
    else this.notice.hide("offline");
  }

  // A new or removed table shows at once. Anything else can wait until the learner turns to this tab.
  watchOtherTabs() {
    const refresh = () => {
      if (!this.isStale || !this.page) return;
      const listed = this.store.listed();
      this.isStale = false;
      this.known = { ...listed, [this.tab.key]: this.known[this.tab.key] };
      this.fetched.clear();
      this.say("listed", listed);
    };
    this.store.onChange((listChanged) => {
      if (this.store.wasCleared()) return this.startAfresh();
      this.isStale = true;
      if (listChanged) setTimeout(refresh, REFRESH_DELAY);
    });
    for (const type of ["focus", "pointerdown", "keydown"]) addEventListener(type, refresh, { capture: true });
    addEventListener("pageshow", () => {
      if (this.store.wasCleared()) this.startAfresh();
    });
  }

  startAfresh() {
    this.isForgetting = true;
    location.replace(this.base);
  }
}

// One line at the top of the window, above a presentation too.
class Notice {
  /** @type {Words} */
  words = {};

  constructor() {
    this.element = Object.assign(document.createElement("div"), { className: "ct-notice", role: "status", popover: "manual" });
    this.element.onclick = () => this.hide("not_made");
    document.body.append(this.element);
  }

  /** @param {string} kind */
  show(kind, name = "", cause = "") {
    this.element.dataset.kind = kind;
    this.element.textContent = `${this.words[kind].replace("{name}", () => name)} ${cause}`;
    this.element.togglePopover(true);
    if (kind === "not_made") setTimeout(() => this.hide(kind), 12_000);
  }

  /** @param {string} kind */
  hide(kind) {
    if (this.element.dataset.kind === kind) this.element.togglePopover(false);
  }
}

// It is in English only, and takes the keys away from a board that could still step.
function closeConnectionDialog() {
  const dialog = [...document.querySelectorAll("[role=dialog]")].find((each) => each.textContent.includes("Connection error"));
  dialog?.querySelector("button[aria-label=Close]")?.click();
}

/** @param {Blob} blob */
function asBase64(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.readAsDataURL(blob);
  });
}
