// The table: where every card lies after each step, and how that is fitted to the screen.
const byId = id => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const table = byId("table");

const READABLE_TYPE = 12; // pixels
const GAP = { tight: 1.15, loose: 1.4 }; // how much of a covered card shows, in units of the type size
const BACK_SHARE = .35; // and how much of that a card's back needs

const sum = numbers => numbers.reduce((total, number) => total + number, 0);
const add = properties => table.appendChild(Object.assign(document.createElement("div"), properties));
const addCard = face => ({ face, element: add({ className: "card" }) });

const columns = game.columns.map(() => add({ className: "column" }));
const [finished, rowsNote, won] = ["finished", "rows", "won"].map(id => add({ id }));
const rowsIn = stock => Math.ceil(stock.length / columns.length);

// A frame holds every pile after a step: the columns by number, "stock" and "done", each with its top card last.
function buildFrames() {
  const piles = {
    ...game.columns.map(faces => faces.map(addCard)),
    stock: game.stock.map(addCard).reverse(),
    done: game.done.map(addCard),
  };
  const still = { moved: [], transfers: [] };
  const frames = [{ ...still, piles, hidden: game.hidden, heading: "The starting position", text: "" }];
  for (const step of game.steps) {
    const before = frames.at(-1), piles = { ...before.piles }, moved = [];
    for (const [from, to, count] of step.transfers) {
      const cards = piles[from].slice(-count);
      piles[from] = piles[from].slice(0, -count);
      piles[to] = piles[to].concat(to === "done" ? cards.reverse() : cards);
      moved.push(...cards);
    }
    const hidden = before.hidden.map((count, column) => count - step.turned.includes(column));
    frames.push({ ...step, piles, hidden, moved });
  }
  const [heading, text] = game.ending, end = { ...frames.at(-1), ...still, heading, text };
  return game.steps.length ? [...frames, end] : [end];
}

const frames = buildFrames();

// From the top: a tray for the stock and the finished runs, the rows to come when peeking, the numbers, the columns.
// A column that is too long for the table folds: it goes on in another lane, to its right.
function arrange({ piles, hidden }, { room, tray, label, type, peeking }) {
  const gap = type * GAP.tight, rows = peeking ? rowsIn(piles.stock) : 0;
  const rowsPerLane = Math.min(rows, Math.max(1, Math.floor(room * .3 / gap)));
  const labelTop = tray + 4 + (rows ? rowsPerLane * gap + 6 : 0), top = labelTop + label;
  const shares = columns.map((_, column) => {
    const lanes = [[]];
    let y = top;
    piles[column].forEach((_, depth) => {
      if (y + gap + 3 > room && y > top) {
        lanes.push([]);
        y = top;
      }
      const share = depth < hidden[column] && !peeking ? BACK_SHARE : 1;
      lanes.at(-1).push(share);
      y += share * gap;
    });
    return lanes;
  });
  const spans = shares.map(lanes => Math.max(lanes.length, rows && Math.ceil(rows / rowsPerLane)));
  return { rowsPerLane, labelTop, top, shares, spans };
}

// One size for the whole line, so that cards keep theirs from move to move. Type shrinks a little before columns fold.
function fitTable(peeking) {
  const across = table.clientWidth || 1, room = table.clientHeight || 1; // a hidden page has no size
  for (let lanes = columns.length; ; lanes++) {
    const pitch = Math.min(across / lanes, room / 4.6, 130), width = pitch * .93, height = width * 1.35;
    const largest = Math.min(width * .39, 10 + width * .13);
    const smallest = Math.min(largest, Math.max(READABLE_TYPE, largest * .6));
    for (const type of [1, .75, .5, .25, 0].map(part => smallest + part * (largest - smallest))) {
      const tray = peeking || room < 420 ? type * 1.5 : Math.min(height, room * .11);
      const number = Math.max(READABLE_TYPE, type * .75), label = number + 7;
      const size = { across, room, lanes, pitch, width, height, type, tray, number, label, peeking };
      if (frames.every(frame => sum(arrange(frame, size).spans) <= lanes)) return size;
    }
  }
}

function mark(element, classes) {
  for (const [name, on] of Object.entries(classes)) element.classList.toggle(name, on);
}

function put(element, x, y, height, width) {
  const style = { transform: `translate(${x}px, ${y}px)`, height: height + "px", width: width ? width + "px" : "" };
  Object.assign(element.style, style);
}

function drawTable(frame, size) {
  const { piles, hidden, moved, transfers } = frame;
  const { across, room, pitch, width, height, type, tray, peeking } = size;
  const { rowsPerLane, labelTop, top, shares, spans } = arrange(frame, size);
  const inset = (pitch - width) / 2, tight = type * GAP.tight;
  const lefts = spans.map((_, column) => (across - pitch * sum(spans)) / 2 + pitch * sum(spans.slice(0, column)));
  for (const name of ["width", "height", "type", "number", "label"]) table.style.setProperty(`--${name}`, size[name] + "px");

  // A hidden face is not on the page at all, so no colour scheme can give it away.
  function place(card, x, y, tall, depth, { down = false, next = false, whole = false } = {}) {
    const { element } = card, face = down && !peeking ? "" : card.face;
    const marks = { down, next, whole, red: /[♥♦]/.test(face), moved: moved.includes(card) };
    mark(element, marks);
    element.textContent = face;
    element.dataset.suit = face.replace(/\w/g, "");
    element.style.zIndex = depth + (marks.moved ? 200 : 1);
    put(element, x, y, tall);
  }

  function drawColumn(element, column) {
    const cards = piles[column], lanes = shares[column];
    const source = transfers.some(([from]) => from === column), target = transfers.some(([, to]) => to === column);
    mark(element, { source, target, empty: !cards.length, folded: spans[column] > 1 });
    element.textContent = column + 1 + (source ? "↑" : target ? "↓" : "") + (lanes.length > 1 ? " cont." : "");
    put(element, lefts[column], labelTop, room - labelTop, pitch * spans[column]);
    let depth = 0;
    lanes.forEach((lane, index) => {
      const gap = Math.max(tight, Math.min(type * GAP.loose, (room - top - height) / sum(lane)));
      let y = top;
      for (const share of lane) {
        // Only a column's top card is drawn whole, so the end of a lane does not pass for one.
        const onTop = depth === cards.length - 1, tall = Math.min(onTop ? height : gap + type * .6, room - y);
        const marks = { down: depth < hidden[column], whole: onTop && tall > type + width * .6 };
        place(cards[depth], lefts[column] + pitch * index + inset, y, tall, depth++, marks);
        y += gap * share;
      }
    });
  }

  function drawTray() {
    const half = Math.min(across, Math.max(pitch * size.lanes, width * 10)) / 2 - inset, middle = across / 2;
    const fan = (count, space) => Math.min(width * .75, (space - width) / Math.max(1, count - 1));
    const runGap = fan(game.runs, half * 1.2), runsWidth = width + runGap * (game.runs - 1);
    const runsLeft = middle + half - runsWidth, rowGap = fan(rowsIn(game.stock), half * .7), rows = rowsIn(piles.stock);
    put(finished, runsLeft, 0, tray, runsWidth);
    piles.done.forEach((card, depth) => place(card, runsLeft + Math.floor(depth / game.ranks) * runGap, 0, tray, depth));
    rowsNote.textContent = peeking && rows ? "Stock: next row lowest" : "";
    put(rowsNote, middle - half, 0, tray, half * 2 - runsWidth);
    piles.stock.forEach((card, depth) => {
      const turn = piles.stock.length - 1 - depth, row = Math.floor(turn / columns.length);
      if (!peeking) return place(card, middle - half + (rows - 1 - row) * rowGap, 0, tray, depth, { down: true });
      const x = lefts[turn % columns.length] + pitch * Math.floor(row / rowsPerLane) + inset;
      place(card, x, labelTop - 6 - tight * (1 + row % rowsPerLane), tight + 3, depth, { down: true, next: row === 0 });
    });
  }

  columns.forEach(drawColumn);
  drawTray();
  won.textContent = frame === frames.at(-1) && piles.done.length === game.runs * game.ranks ? frame.heading : "";
}
