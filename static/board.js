import { follow, keepActiveInView } from "./follow.js";

const $ = (selector) => document.querySelector(selector);
const board = $("#board");
const mine = `me:${location.pathname}`;
let shown = Number(board.dataset.version);
let myTurn, latest;

// Whose phone this is stays in its own storage, and is never sent.
function mark() {
  for (const lane of board.querySelectorAll("button.lane")) {
    lane.setAttribute("aria-pressed", lane.parentNode.id === kept[mine]);
  }
  const now = Boolean($("[aria-current] > [aria-pressed=true]"));
  if (now && myTurn === false && kept.buzz) navigator.vibrate?.([120, 60, 120]);
  myTurn = now;
  document.body.classList.toggle("my-turn", now);
  $("#buzz").hidden = !(navigator.vibrate && $(".lane[aria-pressed=true]"));
  $("#buzz").setAttribute("aria-pressed", Boolean(kept.buzz));
}

function settle() {
  mark();
  keepActiveInView();
  const beat = $(".beat");
  if (beat && beat.textContent !== latest) {
    for (const animation of beat.getAnimations({ subtree: true })) animation.play();
  }
  latest = beat?.textContent;
}

function say(text) {
  if ($("#link-status").textContent !== text) $("#link-status").textContent = text;
  document.body.classList.toggle("adrift", Boolean(text));
}

board.addEventListener("click", (event) => {
  const id = event.target.closest("button.lane")?.parentNode.id;
  if (!id) return;
  kept[mine] = kept[mine] === id ? "" : id;
  mark();
});
$("#buzz").addEventListener("click", () => {
  kept.buzz = kept.buzz ? "" : "on";
  if (kept.buzz) navigator.vibrate(80);
  mark();
});
$("#show-code").addEventListener("click", () => {
  $("#join-code").hidden = !$("#join-code").hidden;
  $("#show-code").setAttribute("aria-pressed", !$("#join-code").hidden);
});
addEventListener("resize", keepActiveInView);

settle();
follow({
  address: location.pathname,
  query: (name) => ("preview" in board.dataset ? {} : { board: name }),
  version: shown,
  async onFrame(version, text) {
    if (version === shown) return;
    board.dataset.version = shown = version;
    await htmx.swap({ text, target: board, sourceElement: board, swap: "innerMorph" });
    settle();
  },
  onTouch: (inTouch) => say(inTouch ? "" : "Out of touch: this may be behind. Reconnecting…"),
  onGone() {
    board.replaceChildren();
    $("#join-code").hidden = true;
    say("This link has stopped working. Ask your DM for the new code.");
  },
});
