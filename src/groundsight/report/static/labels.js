// Saves a person's verdict on the claim that is showing: by its button, or by its number key.
"use strict";

const givenIn = (choices) => choices.querySelector('[aria-pressed="true"]')?.value ?? null;

function markLabelled(card) {
  for (const claim of all('.claim[tabindex="0"]', card)) {
    const has = (selector) => claim.dataset.claims.split(" ")
      .some((position) => card.querySelector(`[data-claim="${position}"] ${selector}`));
    claim.classList.toggle("labelled", has('[aria-pressed="true"]'));
    claim.classList.toggle("sampled", has(".drawn"));
  }
}
all(".card").forEach(markLabelled);

function labelOf(choices, verdict) {
  const { key, place, drawnAt } = choices.dataset;
  return { key, verdict, ...(place ? { place: place.split(" ").map(Number) } : { drawn_at: Number(drawnAt) }) };
}

// Tells whether it was saved. The notice stands for exactly as long as the last label was not.
async function send(label) {
  const failure = document.getElementById("failure");
  try {
    const reply = await fetch(failure.dataset.labels, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(label),
      keepalive: true,
    });
    if (!reply.ok) throw new Error((await reply.json()).error);
  } catch (error) {
    const cause = error instanceof TypeError ? "The viewer is not running. Start it, and try again." : error.message;
    failure.textContent = `That label was not saved. ${cause}`;
    failure.hidden = false;
    failure.scrollIntoView({ block: "nearest" });
    return false;
  }
  failure.hidden = true;
  for (const choices of all(`.choices[data-key="${label.key}"]`)) {
    for (const button of choices.children) button.setAttribute("aria-pressed", button.value === label.verdict);
    markLabelled(choices.closest(".card"));
  }
  return true;
}

// One step at a time, in the order of the keys. When one gives false, those behind it are dropped.
let steps = Promise.resolve(), stops = 0;
function inTurn(step) {
  const stopsBefore = stops;
  steps = steps.then(async () => { if (stops === stopsBefore && await step() === false) stops += 1; });
}

// The same choice again takes a correction back. walk.js puts its own step here.
let choose = (choices, verdict) => send(labelOf(choices, givenIn(choices) === verdict ? null : verdict));

document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest(".choices button"), isSecondClick = detail > 1;
  if (button && !isSecondClick) inTurn(() => choose(button.parentNode, button.value));
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!/^[1-5]$/.test(key) || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input, select")) return;
  const card = document.getElementById("walked") ?? target.closest(".card");
  const showing = card ? all(".verdict:not([hidden]) .choices", card) : [];
  const choices = target.closest(".verdict:not([hidden]) .choices") ?? showing[0];
  choices?.children[key - 1].click();
});
