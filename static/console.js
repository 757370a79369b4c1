import { follow, keepActiveInView } from "./follow.js";
import { notify } from "./forms.js";

const $ = (selector) => document.querySelector(selector);
const on = (name, listener) => document.addEventListener(name, listener);
const desk = () => $("#console").dataset;

// Moves go one at a time. A tap may wait behind this console's own edits, but not another tap.
const sending = new Set();
let announced = 0, refreshing = false, opener;

on("htmx:config:request", (event) => {
  const { ctx } = event.detail;
  if (event.defaultPrevented || !ctx.request.form?.matches("[data-move]")) return;
  const isTap = (each) => each.sourceEvent.type === "submit";
  if (isTap(ctx) && [...sending].some(isTap)) event.preventDefault();
  else sending.add(ctx);
});

on("htmx:before:request", (event) => {
  const { ctx } = event.detail;
  if (ctx.abandoned) event.preventDefault();
  // The version that the DM can see. An open panel or a waiting tap carries an older one.
  else if (sending.has(ctx)) ctx.request.body.set("version", desk().version);
});

on("htmx:finally:request", ({ detail: { ctx } }) => {
  if (!sending.delete(ctx)) return;
  // What waited behind a refused edit was meant for figures that the server never took.
  if (ctx.response?.status !== 200) for (const each of sending) each.abandoned = true;
  catchUp();
});

// Replies can overtake each other, and the console never goes back to an older one.
on("htmx:before:swap", ({ detail: { ctx, tasks } }) => {
  const version = ctx.text.match(/data-board-version="(\d+)"/)?.[1];
  if (Number(version) < Number(desk().boardVersion)) tasks.shift();
});

async function catchUp() {
  if (refreshing || sending.size || announced <= Number(desk().boardVersion)) return;
  refreshing = true;
  await htmx.ajax("GET", desk().address, { source: "#tool", target: "#console", swap: "outerMorph" });
  refreshing = false;
  setTimeout(catchUp, 250);
}

let boards = 0;
function tell(text) {
  if ($("#boards").textContent !== text) $("#boards").textContent = text;
}

follow({
  address: $("#join").dataset.board,
  query: () => ({ console: 1 }),
  version: 0,
  onFrame(version, text) {
    [announced, boards] = [version, Number(text)];
    catchUp();
  },
  onTouch(inTouch) {
    document.body.classList.toggle("adrift", !inTouch);
    tell(inTouch ? `${boards || "No"} board${boards === 1 ? "" : "s"} connected` : "Out of touch with the server");
  },
  onGone: () => location.reload(),
});

// Tools.
// A note that is half written when its panel closes is there when it opens again.
let draft = "";
on("input", ({ target }) => target.id === "notetool-text" && (draft = target.value));

function closeTool() {
  $("#tool").replaceChildren();
  opener?.focus();
}

on("click", (event) => {
  if (!event.target.closest("[data-closes]")) return;
  event.preventDefault();
  closeTool();
});

on("htmx:after:swap", ({ detail: { ctx } }) => {
  if (ctx.target.id !== "console") return;
  keepActiveInView();
  if (ctx.response?.status === 200 && ctx.request.body?.get("move") === "note") draft = "";
  if (ctx.sourceElement.matches("[data-opens]")) {
    opener = ctx.sourceElement;
    if ($("#notetool-text")) $("#notetool-text").value = draft;
    ($("#tool textarea[required]") ?? $("#tool .panel"))?.focus();
  } else if (ctx.response?.status === 200 && ctx.request.form?.contains(document.activeElement)) {
    // Whoever has just typed dice will type the next ones.
    if (document.activeElement.id.startsWith("die-")) $("[data-key=d]:not([data-idle])")?.focus();
  } else if (!ctx.sourceElement.isConnected && document.activeElement === document.body) {
    ($("#tool .panel") ?? opener)?.focus({ preventScroll: true });
  }
});
keepActiveInView();

// Keys. Each presses the first control on the page that names it and is ready.
on("keydown", (event) => {
  if (event.isComposing || $("#keys").open) return;
  const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (event.key === "Escape") {
    notify("");
    return $("#tool .panel") ? closeTool() : typing && event.target.blur();
  }
  if (event.key === "Enter" && event.target.id === "words") return event.preventDefault(), event.target.blur();
  // The roll's own selects keep the focus after a choice, and digits mean nothing to them.
  const outcome = event.target.matches("#turn select") && /^\d$/.test(event.key);
  if ((typing && !outcome) || event.repeat || event.altKey || $("#tool form")) return;
  let key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) key = { z: event.shiftKey ? "y" : "u", y: "y" }[key];
  const control = [...document.querySelectorAll("[data-key]:not([aria-disabled], [data-idle])")]
    .find((each) => each.dataset.key === key);
  if (!control) return;
  event.preventDefault();
  if (control.options) {
    control.selectedIndex = (control.selectedIndex + 1) % control.length;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  } else if (control.tagName === "INPUT") control.focus();
  else control.click();
});

on("click", (event) => {
  if (!event.target.closest("[data-keys]")) return;
  const does = {};
  for (const { dataset } of document.querySelectorAll("[data-key]")) {
    (does[dataset.key.toUpperCase()] ??= new Set()).add(dataset.does);
  }
  does.Esc = ["Leave a field, or close a panel"];
  const cell = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  $(".keys").replaceChildren(
    ...Object.entries(does).flatMap(([key, what]) => [cell("dt", key), cell("dd", [...what].join(" / "))]),
  );
  $("#keys").showModal();
});
