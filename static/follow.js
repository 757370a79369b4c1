// Keeps a page in touch with a board: by its stream while that speaks, and by polling when not.

const SILENCE = 1900; // The server beats every 1500 ms.
const OUT_OF_TOUCH = 3500;
const STREAM_PATIENCE = 8000;
const STREAM_RETRY = 3000;
const POLL = 1000;
// An unanswered poll may be stuck on a dead connection, so the next doesn't wait for it.
const POLL_UNANSWERED = 300;
const POLL_PATIENCE = 1800;
// Browsers allow six connections to a host. Only the tabs opened or used last hold streams.
const STREAMING_TABS = 2;

export function follow({ address, query, version, onFrame, onTouch, onGone }) {
  const me = Math.random().toString(36).slice(2, 12);
  const tabs = new BroadcastChannel("headlong-streams");
  const newer = new Set();
  const search = new URLSearchParams(query(me));
  let stream, claimed, gone, unanswered;
  let heard = Date.now(), streamed = 0, opened = 0, polled = 0;

  function receive(id, text) {
    heard = Date.now();
    // Streams and polls can overtake each other.
    if (!text || Number(id) < version) return;
    version = Number(id);
    onFrame(version, text);
  }

  function close() {
    stream?.close();
    stream = null;
    streamed = 0;
  }

  function end() {
    gone = true;
    release();
    onGone();
  }

  function open() {
    opened = Date.now();
    stream = new EventSource(`${address}stream/?${search}`);
    const beat = () => (heard = streamed = Date.now());
    stream.onmessage = (event) => (beat(), receive(event.lastEventId, event.data));
    stream.onerror = close;
    stream.addEventListener("beat", beat);
    stream.addEventListener("gone", end);
  }

  async function poll() {
    polled = Date.now();
    unanswered = true;
    const patience = new AbortController();
    setTimeout(() => patience.abort(), POLL_PATIENCE);
    try {
      const reply = await fetch(`${address}now/?${search}&after=${version}`, { signal: patience.signal });
      const text = await reply.text();
      unanswered = false;
      // A proxy's own 404 doesn't have our header.
      if (reply.status === 404 && reply.headers.has("Content-Security-Policy")) end();
      if (reply.headers.has("Board-Version")) receive(reply.headers.get("Board-Version"), text);
    } catch {
      // The next tick tries again.
    }
  }

  function tick() {
    if (gone || document.hidden) return;
    const now = Date.now();
    const silent = streamed ? now - streamed > SILENCE : now - opened > STREAM_PATIENCE;
    if (stream && (silent || newer.size >= STREAMING_TABS)) close();
    if (!stream && newer.size < STREAMING_TABS && now - opened > STREAM_RETRY) open();
    if (!streamed && now - polled > (unanswered ? POLL_UNANSWERED : POLL)) poll();
    onTouch(now - heard < OUT_OF_TOUCH);
  }

  function claim() {
    if (gone || document.hidden) return;
    claimed = Date.now() + Math.random();
    newer.clear();
    tabs.postMessage({ tab: me, claimed });
    if (!stream) opened = 0;
    tick();
  }

  function release() {
    close();
    tabs.postMessage({ tab: me });
  }

  tabs.onmessage = ({ data }) => {
    if (data.claimed > claimed) newer.add(data.tab);
    else newer.delete(data.tab);
  };
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return release();
    // Allow a moment to catch up before saying that we are out of touch.
    heard = Math.max(heard, Date.now() - OUT_OF_TOUCH + POLL);
    claim();
    stayAwake();
  });
  addEventListener("pagehide", release);
  for (const name of ["focus", "online", "pageshow"]) addEventListener(name, claim);

  // The page is fresh, so the stream gets a moment to answer before the first poll.
  polled = Date.now() - POLL / 2;
  claim();
  setInterval(tick, 100);
  stayAwake();
}

// Browsers offer this only on HTTPS and localhost, and may refuse it on a low battery.
function stayAwake() {
  navigator.wakeLock?.request("screen").catch(() => {});
}

// Scrolls only the list, never the page.
export function keepActiveInView() {
  const lane = document.querySelector(".lanes [aria-current]");
  if (!lane) return;
  const list = lane.closest(".lanes");
  const [inner, outer] = [lane, list].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    list.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }
}
