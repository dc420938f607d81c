<template>
  <div :class="kind" v-html="html" @click="press" @keydown="key" @change="change"></div>
</template>

<script>
// Shows HTML drawn on the server, and reports which control or button was used.
module.exports = {
  methods: {
    press(event) {
      const button = event.target.closest("[data-action]");
      if (button) this.used([button.dataset.action, button.dataset.value]);
    },
    key(event) {
      if (event.target.matches("[role=button]") && ["Enter", " "].includes(event.key)) {
        event.preventDefault();
        this.press(event);
      }
    },
    change(event) {
      // A field that is being redrawn also reports a change as it goes.
      if (this.redrawing) return;
      document.body.classList.add("busy");
      this.used([event.target.dataset.control, event.target.value]);
    },
  },
  beforeUpdate() {
    const focused = document.activeElement;
    const label = focused.getAttribute("aria-label");
    const selector = focused.id ? `#${focused.id}` : label && `[aria-label="${CSS.escape(label)}"]`;
    this.focused = this.$el.contains(focused) ? selector : null;
    this.redrawing = true;
  },
  updated() {
    this.redrawing = false;
    document.body.classList.remove("busy");
    if (this.focused) this.$el.querySelector(this.focused)?.focus({ preventScroll: true });
    const timeline = this.$el.querySelector(".timeline");
    if (timeline) timeline.scrollTop = timeline.scrollHeight;
  },
};
</script>
