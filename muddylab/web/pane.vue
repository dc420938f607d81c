<template>
  <div :class="kind" @mouseup="release" @click="click" @keydown="key" @change="change"></div>
</template>

<script>
// Shows HTML drawn on the server, and reports which control or button was used.
module.exports = {
  mounted() {
    this.draw();
  },
  watch: {
    html() {
      this.draw();
    },
  },
  methods: {
    press(event) {
      const button = event.target.closest("[data-action]");
      if (button) this.used([button.dataset.action, button.dataset.value]);
    },
    release(event) {
      // Not "click": that is lost if a redraw comes between press and release.
      if (event.button === 0) this.press(event);
    },
    click(event) {
      if (event.detail === 0) this.press(event); // From the keyboard or a screen reader.
    },
    key(event) {
      if (event.target.matches("[role=button]") && ["Enter", " "].includes(event.key)) {
        event.preventDefault();
        this.press(event);
      }
    },
    change(event) {
      if (this.drawing) return; // A field that is being replaced reports a change as it goes.
      const field = event.target;
      field.sent = field.value;
      document.body.classList.add("busy");
      this.used([field.dataset.control, field.value]);
    },
    draw() {
      const focused = this.$el.contains(document.activeElement) && document.activeElement;
      const typing = focused && focused.type === "text" && {
        value: focused.value,
        unsent: focused.value !== (focused.sent ?? focused.defaultValue),
        selection: [focused.selectionStart, focused.selectionEnd],
      };
      this.drawing = true;
      this.$el.innerHTML = this.html;
      this.drawing = false;
      document.body.classList.remove("busy");
      const timeline = this.$el.querySelector(".timeline");
      if (timeline) timeline.scrollTop = timeline.scrollHeight;
      if (!focused) return;

      // The reader goes on where they were, with whatever they were typing.
      const label = CSS.escape(focused.getAttribute("aria-label") ?? "");
      const again = this.$el.querySelector(focused.id ? `#${focused.id}` : `[aria-label="${label}"]`);
      again?.focus({ preventScroll: true });
      if (!typing) return;
      const [start, end] = typing.selection;
      if (typing.unsent) again.value = typing.value;
      if (start === 0 && end === typing.value.length) again.select();
      else again.setSelectionRange(start, end);
      // Browsers report a change only for text typed since the field took the focus.
      if (typing.unsent) again.addEventListener("blur", this.flush);
      if (typing.unsent) again.addEventListener("keyup", (e) => e.key === "Enter" && this.flush(e));
    },
    flush(event) {
      if (event.target.value !== event.target.sent) this.change(event);
    },
  },
};
</script>
