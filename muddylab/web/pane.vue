<template>
  <div
    :class="['muddylab', { playing, inline }]"
    :aria-busy="String(busy)"
    data-lm-suppress-shortcuts
    @click="click"
    @input="input"
    @change="change"
  >
    <div class="working" role="status"><span v-if="slow">Working…</span></div>
    <p v-if="screen && screen.failure" class="refusal failure" role="alert">{{ screen.failure }}</p>
    <div ref="board"></div>
  </div>
</template>

<script>
// Shows the HTML that the server draws, and reports each use of a control. The server answers
// every request with a new `screen`. Only the clock of Play and the address bar are kept here.
// The suppress-shortcuts attribute stops JupyterLab from taking the keys that are typed here.
const NARROW = 720; // Pixels. Below this the pictures are drawn for a phone.
const KEYS = { ArrowRight: "step", PageDown: "step", ArrowLeft: "back", PageUp: "back" };
const DO_NOT_PAUSE = ["pace", "child", "tab", "formula", "shape", "download"];

// Changes only what differs, so that focus, scrolling, typing and dragging all survive a redraw.
function update(parent, wanted) {
  const nodes = [...wanted.childNodes];
  nodes.forEach((fresh, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(fresh);
    else if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) old.replaceWith(fresh);
    else if (old.dataset?.mark && old.dataset.mark === fresh.dataset.mark) return;
    else if (old.isEqualNode(fresh)) return;
    else if (old.nodeType === Node.TEXT_NODE) old.data = fresh.data;
    else {
      for (const name of old.getAttributeNames()) {
        if (!fresh.hasAttribute(name)) old.removeAttribute(name);
      }
      for (const { name, value } of fresh.attributes) {
        if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      }
      update(old, fresh);
    }
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild.remove();
}

module.exports = {
  data() {
    return { busy: false, slow: false, playing: false };
  },
  mounted() {
    this.waiting = [];
    this.sent = 0;
    this.listeners = new AbortController();
    const { signal } = this.listeners;
    (this.inline ? this.$el : window).addEventListener("keydown", this.key, { signal });
    this.sizes = new ResizeObserver(() => this.measure());
    this.sizes.observe(this.$el);
    this.measure();
    if (this.inline) return;

    document.documentElement.lang = "en";
    document.querySelector("meta[name=viewport]").content = "width=device-width, initial-scale=1";
    window.addEventListener("popstate", this.returned, { signal, capture: true });
    window.app.$watch("connectionStatus", (status) => status !== "connected" && this.reconnect());
    this.send("open", location.search);
  },
  beforeDestroy() {
    this.pause();
    this.listeners.abort();
    this.sizes.disconnect();
  },
  watch: {
    screen(screen) {
      if (screen.answers !== this.request()) return;
      const outdated = this.waiting.some(([control]) => control === "open");
      if (screen.html && !outdated) this.draw(screen);
      if (screen.download) this.save(screen.download);
      clearTimeout(this.patience);
      if (this.waiting.length) return this.sendNext();
      this.busy = this.slow = false;
      this.fillFields();
      if (!this.inline) this.remember(screen);
      if (screen.finished || screen.failure) this.pause();
      if (this.playing) this.wind(screen.pace);
    },
  },
  methods: {
    // One request is out at a time. A field's newer value replaces one that is still waiting.
    send(control, value, replaces = false) {
      if (replaces && this.waiting.at(-1)?.[0] === control) this.waiting.pop();
      this.waiting.push([control, value]);
      if (!this.busy) this.sendNext();
    },
    sendNext() {
      this.busy = true;
      this.patience = setTimeout(() => (this.slow = true), 300);
      this.sent += 1;
      const has = this.$el.querySelector("[data-mark]")?.dataset.mark ?? "";
      this.used([this.request(), ...this.waiting.shift(), has]);
    },
    request() {
      this.name ??= Math.random(); // A notebook can show one page in several places.
      return `${this.name} ${this.sent}`;
    },
    act(control, value, replaces = false) {
      if (control === "play") return this.playing ? this.pause() : this.play();
      if (!DO_NOT_PAUSE.includes(control)) this.pause();
      this.send(control, value, replaces);
    },

    play() {
      this.playing = true;
      this.send("play", "");
    },
    pause() {
      this.playing = false;
      clearTimeout(this.clock);
    },
    wind(seconds) {
      clearTimeout(this.clock);
      this.clock = setTimeout(() => this.send("step", ""), seconds * 1000);
    },

    click(event) {
      const button = event.target.closest("[data-action]");
      if (!button || button.getAttribute("aria-disabled")) return;
      this.wantedField = button.dataset.field;
      this.act(button.dataset.action, button.dataset.value);
    },
    key(event) {
      const target = event.target;
      // Inside a notebook, Enter alone does not make the browser report a change.
      if (event.key === "Enter" && target.edited) this.change(event);
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      // A control keeps the arrows. A presenter's clicker must step wherever the focus was left.
      if (target.matches("input, select") && !event.key.startsWith("Page")) return;
      if (target.matches("[role=button]") && ["Enter", " "].includes(event.key)) this.click(event);
      else if (event.key in KEYS) this.act(KEYS[event.key], "");
      else return;
      event.preventDefault();
    },
    input({ target }) {
      target.edited = true;
      if (target.type === "range") this.showValue(target);
    },
    showValue(slider) {
      slider.parentNode.querySelector("output").value = slider.value;
    },
    change({ target }) {
      if (target.type === "text" && !target.edited) return; // Enter has sent it already.
      target.edited = false;
      this.act(target.dataset.control, target.value, true);
    },
    measure() {
      const shape = this.$el.clientWidth && this.$el.clientWidth < NARROW ? "narrow" : "wide";
      if (shape !== this.shape) this.send("shape", shape);
      this.shape = shape;
    },

    draw(screen) {
      const wanted = document.createElement("template");
      wanted.innerHTML = screen.html;
      update(this.$refs.board, wanted.content);
      // A slider may have moved on since this screen was asked for.
      for (const target of this.$el.querySelectorAll("input[type=range]")) {
        if (target.edited || this.waiting.length) this.showValue(target);
      }
      // The timeline moves only when the moment does, and no further than it must.
      const row = this.$el.querySelector(".timeline .now");
      const moment = `${screen.game} ${row?.rowIndex}`;
      if (row && moment !== this.moment) {
        const list = row.closest(".timeline");
        const above = row.offsetTop - list.querySelector("thead").offsetHeight - 4;
        const below = row.offsetTop + row.offsetHeight - list.clientHeight + 4;
        list.scrollTop = Math.min(above, Math.max(below, list.scrollTop));
      }
      this.moment = moment;
    },
    fillFields() {
      for (const field of this.$el.querySelectorAll("[data-control]")) {
        const { control, shows } = field.dataset;
        if (!field.edited && field.value !== shows) field.value = shows;
        if (control === this.wantedField) field.focus();
      }
      this.wantedField = null;
    },
    save(text) {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
      link.download = "game.json";
      link.click();
      URL.revokeObjectURL(link.href);
    },

    // Back returns to the game before, not to the round before.
    remember({ address, game }) {
      if (!address) return;
      const another = this.game !== undefined && game !== this.game;
      this.game = game;
      if (another) {
        this.writeAddress();
        history.pushState(null, "", address);
      }
      // Changing the address is slow, and browsers ration it, so it waits until the round is drawn.
      this.address = address;
      this.writing ??= setTimeout(this.writeAddress, 120);
    },
    writeAddress() {
      clearTimeout(this.writing);
      const stale = this.address && this.address !== location.search;
      if (stale) history.replaceState(null, "", this.address);
      this.address = this.writing = null;
    },
    returned(event) {
      event.stopImmediatePropagation(); // Solara's router would write the address as well.
      this.game = this.address = undefined;
      this.act("open", location.search);
    },
    // The address holds the game, so loading it again is all that a restarted server needs.
    reconnect() {
      this.pause();
      const retry = () => fetch("/", { method: "HEAD" }).then(() => location.reload(), () => {});
      this.retries ??= setInterval(retry, 1000);
    },
  },
};
</script>
