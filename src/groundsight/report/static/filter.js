// Filters and searches the cards of the report, a few dozen at a time.
"use strict";
{
  const PAGE = 50;
  const [search, show, more, matches, nothing] = ["search", "show", "more", "matches", "nothing"]
    .map((id) => document.getElementById(id));
  const cards = all(".card"), texts = new Map(), sources = new Map();
  let limit = PAGE;

  // A picture's data stands in the file once.
  for (const image of all("img[data-picture]")) {
    const source = image.getAttribute("src");
    if (source !== "data:,") sources.set(image.dataset.picture, source);
  }

  const textOf = (card) => {
    if (!texts.has(card)) {
      const parts = all("h3, .tag, .question, .answer, .reply, .reference, .passage, .names, .problem, figcaption", card);
      texts.set(card, parts.map((part) => part.textContent).join("\n").toLowerCase());
    }
    return texts.get(card);
  };

  const update = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = cards.filter((card) =>
      (!show.value || card.dataset.marks.split(" ").includes(show.value))
      && words.every((word) => textOf(card).includes(word)));
    const visible = new Set(found.slice(0, limit));
    for (const card of cards) card.hidden = !visible.has(card);
    for (const image of [...visible].flatMap((card) => all('img[src="data:,"]', card))) {
      image.src = sources.get(image.dataset.picture) ?? "data:,";
    }
    matches.value = `${found.length.toLocaleString("en")} of ${cards.length.toLocaleString("en")}`;
    more.hidden = found.length <= limit;
    nothing.hidden = found.length > 0;
  };

  const restart = () => { limit = PAGE; update(); };
  const form = document.getElementById("filters");
  form.addEventListener("input", restart);
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => {
    const next = limit;
    limit += PAGE;
    update();
    all(".card:not([hidden])")[next].querySelector("button, .claim, summary").focus();
  });
  for (const link of all("[data-show]")) {
    link.addEventListener("click", () => { show.value = link.dataset.show; search.value = ""; restart(); });
  }
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    search.focus();
  });
  // Browsers restore the form on reload, after this script has run.
  window.addEventListener("pageshow", update);
  update();
}
