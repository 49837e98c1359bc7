// The controls: which frame is shown, and how a person moves through the frames.
const [scrub, pace, peek] = ["scrub", "pace", "peek"].map(byId);
const LAST = frames.length - 1;
const DEAL_PACES = 3; // a row takes longer to lay out than a move
const PLACE_KEY = byId("game").textContent; // so that another line saved under the same name starts afresh

let current = 0, timer = null, size, tabbing = false;

function writeCaption(element, { heading, text }) {
  element.replaceChildren(Object.assign(document.createElement("b"), { textContent: heading + (text && ":") }), " " + text);
}

// A browser that blocks storage throws, and then the page only loses its place on a reload.
function withStorage(use) {
  try { use(sessionStorage); } catch {}
}

function draw() {
  drawTable(frames[current], size);
  byId("play").textContent = timer ? "Pause" : "Play";
  // Not `disabled`: such a button may swallow keys while it has the focus, and let quick taps zoom.
  const idle = { first: current === 0, back: current === 0, play: LAST === 0, next: current === LAST, last: current === LAST };
  for (const [id, on] of Object.entries(idle)) byId(id).setAttribute("aria-disabled", on);
  scrub.value = current;
  withStorage(storage => storage.setItem(PLACE_KEY, JSON.stringify([current, pace.value, peek.checked])));
}

function refit() {
  size = fitTable(peek.checked);
  draw();
}

function show(frame, playing = false) {
  current = Math.max(0, Math.min(LAST, frame));
  const dealt = frames[current].transfers.some(([from]) => from === "stock");
  const wait = 1000 * pace.value * (dealt ? DEAL_PACES : 1);
  clearTimeout(timer);
  timer = playing && current < LAST ? setTimeout(() => show(current + 1, true), wait) : null;
  writeCaption(byId("caption"), frames[current]);
  draw();
}

function changePace(steps) {
  pace.selectedIndex = Math.max(0, Math.min(pace.length - 1, pace.selectedIndex + steps));
  pace.onchange();
}

const actions = {
  first: () => show(0),
  back: () => show(current - 1),
  next: () => show(current + 1),
  last: () => show(LAST),
  play: () => timer ? show(current) : show((current + 1) % frames.length, true),
};
const keys = {
  home: actions.first, arrowleft: actions.back, arrowright: actions.next, end: actions.last, " ": actions.play,
  "+": () => changePace(1), "=": () => changePace(1), "-": () => changePace(-1), f: () => peek.click(),
};

// The keys are the page's whatever was last clicked. Only someone who tabs to a control works it with Space.
addEventListener("pointerdown", () => tabbing = false);
addEventListener("keydown", event => {
  const key = event.key.toLowerCase();
  tabbing ||= key === "tab";
  if (!keys[key] || event.ctrlKey || event.altKey || event.metaKey) return;
  if (tabbing && key === " " && event.target.matches("button, select, #peek")) return;
  event.preventDefault();
  keys[key]();
});
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
scrub.max = LAST;
scrub.disabled = pace.disabled = LAST === 0;
scrub.oninput = () => show(scrub.valueAsNumber);
pace.onchange = () => show(current, timer !== null);
peek.onchange = refit;

// Every caption lies unseen beneath the one that shows, so the longest has room and the table never jumps.
for (const frame of frames) writeCaption(byId("captions").appendChild(document.createElement("p")), frame);
withStorage(storage => {
  if (PLACE_KEY in storage) [current, pace.value, peek.checked] = JSON.parse(storage.getItem(PLACE_KEY));
});
size = fitTable(peek.checked);
show(current);
new ResizeObserver(refit).observe(table);
table.offsetWidth; // lay the cards out before they start to glide
table.classList.add("live");
