// Fills a pursuer's fields from the bestiary or a pasted stat block. The server does the reading.
import { notify } from "./forms.js";

const on = (name, listener, options) => document.addEventListener(name, listener, options);
const byId = (id) => document.getElementById(id);
let asking;

// Only the latest question is answered. Resolves to HTML, or to nothing.
async function ask(address, options) {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  try {
    const reply = await fetch(address, { ...options, signal, headers: { "HX-Request": "true" } });
    if (reply.ok && !reply.headers.has("HX-Redirect")) return await reply.text();
    notify(reply.status === 413 ? await reply.text() : "The server didn’t take that. Reload the page.");
  } catch {
    if (!signal.aborted) notify("That didn’t reach the server. What you typed is still here.");
  }
}

const beside = (nameField, name) => nameField.form.elements[nameField.name.replace(/name$/, name)];

function wouldReplace(nameField, figures) {
  const controls = Object.keys(JSON.parse(figures)).map((name) => beside(nameField, name));
  return controls.some((each) => each && each !== nameField && (each.type === "checkbox" ? each.checked : each.value));
}

function fill(nameField, figures) {
  for (const [name, value] of Object.entries(JSON.parse(figures))) {
    const control = beside(nameField, name);
    if (!control) continue;
    control[control.type === "checkbox" ? "checked" : "value"] = value;
    control.dispatchEvent(new CustomEvent("input", { bubbles: true, detail: "filled" }));
  }
  close();
  nameField.focus();
  say(nameField, `Filled in the figures of ${nameField.value}.`);
}

// The bestiary: a combobox, of which at most one is open.
let open, active = -1;
const listOf = (field) => byId(field.getAttribute("aria-controls"));
const say = (field, text) => (byId(`${listOf(field).id}-status`).textContent = text);

function show(field = open) {
  if (!field?.isConnected) return;
  const list = listOf(field), option = field === open && list.children[active];
  list.parentElement.hidden = field !== open;
  field.setAttribute("aria-expanded", field === open);
  for (const each of list.children) each.setAttribute("aria-selected", each === option);
  if (option) field.setAttribute("aria-activedescendant", option.id);
  else field.removeAttribute("aria-activedescendant");
}

function close() {
  const field = open;
  asking?.abort();
  open = undefined;
  show(field);
}

async function suggest(field) {
  // Enter must not pick from a list for what was typed before.
  active = -1;
  show();
  const html = await ask(`${field.dataset.suggests}?${new URLSearchParams({ q: field.value.slice(0, 200) })}`);
  if (html === undefined || field !== document.activeElement) return;
  const [found, credit] = new DOMParser().parseFromString(html, "text/html").body.children;
  const list = listOf(field);
  list.replaceChildren(...found.children);
  list.nextElementSibling.textContent = credit.textContent;
  [...list.children].forEach((option, at) => (option.id = `${list.id}-${at}`));
  const first = list.children[0];
  // Enter on a name of the DM's own must not replace the figures typed beside it.
  [open, active] = [first && field, first && !wouldReplace(field, first.dataset.figures) ? 0 : -1];
  show(field);
  say(field, open ? `${list.children.length} in the bestiary.` : "");
  // The field last, so that a phone's keyboard never pushes it out of sight.
  if (open) for (const each of [list.parentElement, field]) each.scrollIntoView({ block: "nearest" });
}

on("keydown", (event) => {
  const { target, key } = event;
  if (!target.matches("[data-suggests]") || event.isComposing) return;
  const options = listOf(target).children;
  if (target !== open) return key === "ArrowDown" && suggest(target);
  if (key === "Escape") close();
  else if (key === "Enter" && options[active]) fill(target, options[active].dataset.figures);
  else if (key === "ArrowDown" || key === "ArrowUp") {
    active = (key === "ArrowDown" ? active + 1 : Math.max(0, active) - 1 + options.length) % options.length;
    show();
    options[active].scrollIntoView({ block: "nearest" });
  } else return;
  // Enter would also send the form, and Escape would also close the console's panel.
  event.preventDefault();
  event.stopPropagation();
}, true);

on("mousedown", (event) => event.target.closest(".suggestions") && event.preventDefault());
on("focusout", ({ target }) => target === open && close());
on("submit", close, true);
// A live form's answer puts back the attributes that the server wrote.
on("htmx:after:settle", () => show());

// A stat block.
async function preview(area) {
  const token = area.closest("form").elements.csrfmiddlewaretoken.value;
  const answer = area.closest("[data-fills]").querySelector("[role=status]");
  const body = new URLSearchParams({ csrfmiddlewaretoken: token, pasted: area.value });
  answer.innerHTML = (await ask(area.dataset.reads, { method: "POST", body })) ?? "";
}

on("input", ({ target, detail }) => {
  if (target.matches("[data-suggests]") && detail !== "filled") suggest(target);
  else if (target.matches("[data-reads]")) preview(target);
});

on("click", ({ target }) => {
  const source = target.closest("[data-figures]"), pasting = source?.closest("[data-fills]");
  if (pasting) pasting.open = false;
  if (source) fill(pasting ? byId(pasting.dataset.fills) : open, source.dataset.figures);
});
