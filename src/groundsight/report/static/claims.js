// Choosing a claim shows its verdict, and the region or passage that decided it.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function closeClaims(card) {
  for (const claim of all(".claim", card)) claim.setAttribute("aria-expanded", "false");
  for (const part of all("[data-claim]", card)) part.hidden = true;
  for (const piece of all(".decided", card)) {
    piece.classList.remove("decided");
    piece.removeAttribute("open");
  }
  for (const mark of all(".passage mark", card)) mark.parentNode.textContent += "";
}

function markQuote(paragraph, quote) {
  const text = [...paragraph.childNodes].find((node) => node.data?.includes(quote));
  if (!text) return;
  const range = new Range(), mark = document.createElement("mark");
  range.setStart(text, text.data.indexOf(quote));
  range.setEnd(text, range.startOffset + quote.length);
  range.surroundContents(mark);
}

function showGround(card, ground) {
  const quote = ground.querySelector("blockquote")?.textContent;
  for (const piece of all("figure, .passage", card)) {
    if (piece.dataset.id !== ground.dataset.id) continue;
    piece.classList.add("decided");
    const paragraph = piece.querySelector("p");
    if (paragraph) piece.open = true;
    if (paragraph && quote) markQuote(paragraph, quote);
    const sources = piece.closest(".sources"), shown = piece.querySelector("mark") ?? piece;
    sources.scrollTop = Math.max(piece.offsetTop - 6, shown.offsetTop - sources.clientHeight / 2);
  }
}

function toggleClaim(claim) {
  const card = claim.closest(".card"), wasOpen = claim.getAttribute("aria-expanded") === "true";
  closeClaims(card);
  if (wasOpen) return;
  claim.setAttribute("aria-expanded", "true");
  const positions = claim.dataset.claims.split(" ");
  for (const part of all("[data-claim]", card)) part.hidden = !positions.includes(part.dataset.claim);
  for (const ground of all(".verdict:not([hidden]) .ground", card)) showGround(card, ground);
  card.querySelector(".verdicts").scrollIntoView({ block: "nearest" });
}

function enlarge(frame) {
  const dialog = document.getElementById("zoom"), copy = frame.cloneNode(true);
  copy.setAttribute("aria-label", "Close the picture");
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
  if (!target.matches(".claim")) return;
  if (key === "Enter" || key === " ") {
    event.preventDefault();
    toggleClaim(target);
  } else if (key === "Escape") closeClaims(target.closest(".card"));
});
