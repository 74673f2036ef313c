// Choosing a claim opens its verdict beside it, and shows the region or passage that decided it.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function hideEvidence(card) {
  for (const part of all("[data-claim]", card)) part.hidden = true;
  for (const piece of all(".sources [data-role]", card)) delete piece.dataset.role;
  for (const closeUp of all(".close-up", card)) closeUp.remove();
  for (const passage of all(".passage p", card)) passage.textContent += "";
}

function showEvidence(card, positions) {
  for (const part of all("[data-claim]", card)) part.hidden = !positions.includes(part.dataset.claim);
  for (const ground of all(".verdict:not([hidden]) .ground", card)) showGround(card, ground);
}

function showGround(card, ground) {
  for (const piece of all(".sources :is(figure, .passage)", card)) {
    if (piece.dataset.id !== ground.dataset.id) continue;
    piece.dataset.role = ground.dataset.role;
    const paragraph = piece.querySelector("p"), frame = piece.querySelector(".frame");
    if (paragraph) {
      piece.open = true;
      for (const quote of all("blockquote", ground)) markQuote(paragraph, asWritten(paragraph.textContent, quote.textContent));
    }
    const boxes = all(`.region[data-claim="${ground.closest(".verdict").dataset.claim}"]`, piece);
    if (boxes.length && ground.dataset.role !== "cited") ground.append(closeUp(frame, boxes) ?? "");
    const sources = piece.closest(".sources"), shown = piece.querySelector("mark") ?? piece;
    sources.scrollTop = Math.max(piece.offsetTop - 6, shown.offsetTop - sources.clientHeight / 2);
  }
}

// A table's cell is quoted with its labels, so its row is the one line with most of those words.
function asWritten(passage, quote) {
  if (passage.includes(quote)) return quote;
  const words = (text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu)), wanted = [...words(quote)];
  const [best, second] = passage.split("\n").map((line) => {
    const held = words(line);
    return { line, shared: wanted.filter((word) => held.has(word)).length };
  }).sort((one, other) => other.shared - one.shared);
  return second && best.shared > Math.max(second.shared, 1) ? best.line : quote;
}

function markQuote(paragraph, quote) {
  const text = [...paragraph.childNodes].find((node) => node.data?.includes(quote));
  if (!text) return;
  const range = new Range();
  range.setStart(text, text.data.indexOf(quote));
  range.setEnd(text, range.startOffset + quote.length);
  range.surroundContents(document.createElement("mark"));
}

// The part of a picture around its boxes. A line or cell is shown with the labels of its row.
function closeUp(frame, boxes) {
  const percent = (box, side) => parseFloat(box.style[side]);
  const around = (start, size, before, after) => {
    const from = Math.max(Math.min(...boxes.map((box) => percent(box, start))) - before, 0);
    const to = Math.max(...boxes.map((box) => percent(box, start) + percent(box, size))) + after;
    return [from, Math.max(Math.min(to, 100) - from, 1)];
  };
  const isWriting = boxes.every((box) => percent(box, "height") < 8);
  const [left, width] = around("left", "width", isWriting ? 100 : 10, 10);
  const [top, height] = boxes.length > 2 ? around("top", "height", 9, 5) : around("top", "height", 16, 16);
  if (width > 90 && height > 90) return null;  // it would only repeat the picture
  const view = document.createElement("div"), copy = frame.cloneNode(true);
  view.className = "close-up";
  view.style.setProperty("--shape", frame.style.getPropertyValue("--shape") * width / height);
  Object.assign(copy.style, {
    width: `${1e4 / width}%`, left: `${-100 * left / width}%`, top: `${-100 * top / height}%`,
  });
  view.append(copy);
  return view;
}

function closeClaims(card) {
  for (const claim of all(".claim", card)) claim.setAttribute("aria-expanded", "false");
  hideEvidence(card);
  const verdicts = card.querySelector(".verdicts");
  verdicts.hidden = true;
  card.querySelector(".answer").after(verdicts);
  card.querySelector("tr.opened")?.remove();
}

function toggleClaim(claim) {
  const card = claim.closest(".card"), wasOpen = claim.getAttribute("aria-expanded") === "true";
  closeClaims(card);
  if (wasOpen) return;
  const pieces = all(`.claim[data-claims="${claim.dataset.claims}"]`, card);
  for (const piece of pieces) piece.setAttribute("aria-expanded", "true");
  const verdicts = card.querySelector(".verdicts"), row = pieces.at(-1).closest("tr");
  if (row) {
    const opened = document.createElement("tr");
    opened.className = "opened";
    Object.assign(opened.insertCell(), { colSpan: row.cells.length }).append(verdicts);
    row.after(opened);
  } else pieces.at(-1).after(verdicts);
  verdicts.hidden = false;
  showEvidence(card, claim.dataset.claims.split(" "));
  verdicts.scrollIntoView({ block: "nearest" });
}

function enlarge(frame) {
  const dialog = document.getElementById("zoom"), copy = frame.cloneNode(true);
  copy.setAttribute("aria-label", "Close the picture");
  for (const side of ["width", "left", "top"]) copy.style.removeProperty(side);
  dialog.querySelector(".frame")?.remove();
  dialog.append(copy);
  dialog.showModal();
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("#zoom")) target.closest("#zoom").close();
  else if (target.closest(".frame")) enlarge(target.closest(".frame"));
  else if (target.closest(".claim")) toggleClaim(target.closest(".claim"));
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (target.matches(".claim") && (key === "Enter" || key === " ")) {
    event.preventDefault();
    toggleClaim(target);
  } else if (key === "Escape" && target.closest(".claim, .verdicts")) {
    const card = target.closest(".card");
    card.querySelector('.claim[aria-expanded="true"]')?.focus();
    closeClaims(card);
  }
});
