// What htmx forms need on every DM page: typed text survives swaps, and failures are told.

const TYPING_PAUSE = 350;
// An edit on the console is a move, which players see. "120" must not go out as "1" first.
const MOVE_PAUSE = 1000;
const on = (name, listener, options) => document.addEventListener(name, listener, options);
const isText = (control) => control.matches("textarea, input:not([type=checkbox], [type=radio])");

export function notify(text) {
  document.getElementById("notice").textContent = text;
}
on("click", (event) => event.target.id === "notice" && notify(""));

// A control shows what the server last sent, unless it holds an edit that the server hasn't seen.
const edits = new WeakMap();
let clock = 0;

function isEdited(control) {
  const edit = edits.get(control);
  return edit && (!edit.seen || (control === document.activeElement && isText(control)));
}

htmx.registerExtension("keep-edits", {
  htmx_before_morph_node: (node) => !(node.tagName === "TEXTAREA" && isEdited(node)),
  // Whether a <details> is open is the DM's business, though the server may open one for an error.
  htmx_before_morph_attr(node, { attrName, newValue }) {
    if (attrName !== "value" || !isEdited(node)) return !(attrName === "open" && newValue === null);
    node.defaultValue = newValue ?? "";
    return false;
  },
});

on("focusout", ({ target }) => {
  if (target.tagName === "INPUT" && isText(target) && edits.get(target)?.seen) target.value = target.defaultValue;
});

// Typed text outlasts a change of turn, so the DM confirms before it counts for someone else.
function meantForAnother(form) {
  const who = form.elements.who?.value;
  const strays = [...form.elements].filter((control) => {
    const edit = edits.get(control);
    return edit?.who && edit.who !== who && control.value;
  });
  for (const control of strays) edits.get(control).who = who;
  return strays.length > 0;
}

on("htmx:config:request", (event) => {
  const { ctx } = event.detail;
  if (ctx.request.form?.matches("[data-move]") && meantForAnother(ctx.request.form)) {
    notify("The turn has passed since you filled that in. Check it, and try again.");
    return event.preventDefault();
  }
  ctx.clock = clock;
  // htmx heeds a button's formaction only in boosted forms.
  ctx.request.action = ctx.sourceEvent?.submitter?.getAttribute("formaction") ?? ctx.request.action;
});

on("htmx:before:swap", ({ detail: { ctx } }) => {
  for (const control of ctx.request?.form?.elements ?? []) {
    const edit = edits.get(control);
    if (!edit || edit.at > ctx.clock) continue;
    if (ctx.sourceEvent.type === "submit") edits.delete(control);
    else edit.seen = true;
  }
});

on("htmx:after:settle", ({ target }) => {
  for (const control of target.querySelectorAll?.("input, select, textarea") ?? []) {
    if (isEdited(control) || control.type === "file") continue;
    if (control.options) {
      control.selectedIndex = Math.max(0, [...control.options].findIndex((o) => o.defaultSelected));
    } else if (!isText(control)) control.checked = control.defaultChecked;
    else if (control.value !== control.defaultValue) control.value = control.defaultValue;
  }
});

// A data-live form gets an "edit" event once typing pauses and its last request is answered.
const waiting = new Map();

function flush(form) {
  clearTimeout(waiting.get(form));
  waiting.delete(form);
  htmx.trigger(form, "edit", {}, false);
}

function later(form, delay) {
  clearTimeout(waiting.get(form));
  const busy = () => form.classList.contains("htmx-request");
  waiting.set(form, setTimeout(() => (busy() ? later(form, 20) : flush(form)), delay));
}

on("input", ({ target }) => {
  const { form } = target;
  edits.set(target, { at: ++clock, who: form?.elements.who?.value });
  if (!form?.matches("[data-live]")) return;
  later(form, !isText(target) ? 0 : form.matches("[data-move]") ? MOVE_PAUSE : TYPING_PAUSE);
});

on("change", ({ target }) => waiting.has(target.form) && later(target.form, 0));

on("submit", (event) => {
  clearTimeout(waiting.get(event.target));
  waiting.delete(event.target);
  // A roll must count the distance that was typed a moment before it, or stop if that is refused.
  const refused = event.target.closest("#stage")?.querySelectorAll("[data-live] [aria-invalid]") ?? [];
  for (const form of new Set([...waiting.keys(), ...[...refused].map((control) => control.form)])) {
    if (form !== event.target) flush(form);
  }
}, true);

// Failures. A 409 or 422 is the form again, with its reasons; anything else is a sentence.
on("htmx:after:request", (event) => {
  const { response, text } = event.detail.ctx;
  const plain = response.headers.get("Content-Type")?.startsWith("text/plain");
  if (response.status < 400 || (!plain && [409, 422].includes(response.status))) return;
  event.preventDefault();
  notify(plain ? text : `The server answered with error ${response.status}. Try again.`);
});

on("htmx:error", ({ detail: { ctx } }) => {
  if (!(ctx?.request?.form || ctx?.sourceElement.matches("[data-opens]"))) return;
  notify(
    ctx.request.form?.matches("[data-move]")
      ? "That move didn’t reach the server, or its answer was lost. Check the log before you try again."
      : "That didn’t reach the server. What you typed is still here.",
  );
});

// The server answers faster than a finger bounces, so a double tap would land on the next turn.
// For a moment after a tap, a clear patch covers the spot.
const patch = Object.assign(document.createElement("div"), { className: "patch" });
patch.addEventListener("mousedown", (event) => event.preventDefault());
let touch, tapped = -Infinity, lifted;
on("pointerdown", (event) => (touch = event.pointerType !== "mouse"));

on("click", (event) => {
  const button = event.target.closest("button");
  if (button?.type !== "submit" || !button.form) return;
  const repeat = event.detail > 1 && event.timeStamp - tapped < 500;
  if (repeat || button.getAttribute("aria-disabled") === "true") return event.preventDefault();
  if (!event.detail) return;
  tapped = event.timeStamp;
  Object.assign(patch.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
  document.body.append(patch);
  clearTimeout(lifted);
  lifted = setTimeout(() => patch.remove(), touch ? 350 : 200);
}, true);

on("keydown", (event) => event.repeat && event.key === "Enter" && !isText(event.target) && event.preventDefault());

// Plain HTTP has no navigator.clipboard, but the older command works everywhere.
on("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const text = document.getElementById(button.dataset.copy).textContent;
  const area = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "unseen" });
  button.after(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  button.focus();
  notify(copied ? "Copied." : `Copy this: ${text}`);
  if (copied) setTimeout(() => document.getElementById("notice").textContent === "Copied." && notify(""), 1500);
});
