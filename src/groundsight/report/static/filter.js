// Filters and searches the cards of the report, a few dozen at a time.
"use strict";
{
  const PAGE = 50;
  // Scripts that put spaces between words. The viewer's search.py has the same rules.
  const LETTER = "[a-z0-9\\u00c0-\\u052f]", EDGE = `(?:(?<!${LETTER})|(?!${LETTER}))`;
  const [form, search, show, clear, more, matches, nothing, filtered, list] =
    ["filters", "search", "show", "clear", "more", "matches", "nothing", "filtered", "cards"]
      .map((id) => document.getElementById(id));
  const cards = all(".card"), texts = new Map(), sources = new Map();
  let limit = PAGE, found = cards;

  // A picture's data stands in the file once. All load now, since printing waits for none.
  const images = all("img[data-picture]");
  for (const image of images) {
    const source = image.getAttribute("src");
    if (source !== "data:,") sources.set(image.dataset.picture, source);
  }
  for (const image of images) {
    image.loading = "eager";
    if (image.getAttribute("src") === "data:,") image.src = sources.get(image.dataset.picture) ?? "data:,";
  }

  const textOf = (card) => {
    if (!texts.has(card)) {
      const parts = all("h3, .tag, .question, .answer, .reply, .reference, .passage, .names, .problem, .retrieval bdi, figcaption", card)
        .map((part) => part.cloneNode(true));
      for (const part of parts) {
        for (const ours of all(".why, .verdicts, .chip, .cut-off, .opening", part)) ours.remove();
        for (const block of all("p, li, th, td, pre", part)) block.before("\n");
      }
      texts.set(card, parts.map((part) => part.textContent).join("\n").toLowerCase());
    }
    return texts.get(card);
  };

  // The record with that id, then those with the whole words, then those with their starts.
  const matching = (among, query) => {
    const starts = query.split(/\s+/).map((word) => EDGE + word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    const having = (patterns) => {
      const tests = patterns.map((pattern) => new RegExp(pattern));
      return among.filter((card) => tests.every((test) => test.test(textOf(card))));
    };
    const named = among.filter((card) => card.querySelector("h3").textContent.toLowerCase() === query);
    return [...new Set([...named, ...having(starts.map((start) => start + EDGE)), ...having(starts)])];
  };

  const update = () => {
    const query = search.value.trim().toLowerCase(), count = (number) => number.toLocaleString("en");
    found = cards.filter((card) => !show.value || card.dataset.marks.split(" ").includes(show.value));
    if (query) found = matching(found, query);
    for (const card of cards) card.hidden = true;
    found.forEach((card, at) => {
      card.hidden = false;
      card.classList.toggle("later", at >= limit);  // on screen only: paper gets them all
    });
    if (all(".card:not([hidden])", list).some((card, at) => card !== found[at])) list.append(...found);
    matches.value = `${count(found.length)} of ${count(cards.length)}`;
    more.hidden = found.length <= limit;
    nothing.hidden = found.length > 0;
    clear.disabled = filtered.hidden = !query && !show.value;
    const filters = [show.value && show.selectedOptions[0].text, query && `“${query}”`].filter(Boolean);
    filtered.textContent = `Only ${matches.value} are shown, filtered by: ${filters.join(", ")}.`;
  };

  // The address keeps the filter, for a reload or a link. A notebook's frame has no address.
  const restart = () => {
    limit = PAGE;
    update();
    const state = new URLSearchParams([["show", show.value], ["search", search.value]].filter(([, it]) => it));
    if (location.protocol !== "about:") history.replaceState(null, "", `#${state}`);
  };
  const restore = () => {
    const state = new URLSearchParams(location.hash.slice(1));
    if (state.has("show") || state.has("search")) {
      show.value = state.get("show") ?? "";
      show.selectedIndex = Math.max(show.selectedIndex, 0);
      search.value = state.get("search") ?? "";
      form.closest("section").scrollIntoView();
    }
    update();
  };
  const choose = (mark) => { show.value = mark; search.value = ""; restart(); };

  form.addEventListener("input", restart);
  form.addEventListener("submit", (event) => event.preventDefault());
  clear.addEventListener("click", () => { choose(""); search.focus(); });
  more.addEventListener("click", () => {
    const next = found[limit];
    limit += PAGE;
    update();
    next.querySelector("button, .claim, summary")?.focus();
  });
  // Followed by hand, since the link's own fragment would take the filter's place in the address.
  for (const link of all('a[href^="#"]')) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      if (link.dataset.show) choose(link.dataset.show);
      const section = document.getElementById(link.getAttribute("href").slice(1));
      section.tabIndex = -1;
      section.focus({ preventScroll: true });
      section.scrollIntoView();
    });
  }
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    search.focus();
  });
  window.addEventListener("hashchange", restore);
  // Browsers restore the form on reload, after this script has run.
  window.addEventListener("pageshow", update);
  restore();
}
