// Saves a person's verdict on the claim that is showing: by its button, or by its number key.
"use strict";

let saving = Promise.resolve(true);

function markLabelled(card) {
  for (const claim of all(".claim", card)) {
    const given = (position) => card.querySelector(`[data-claim="${position}"] [aria-pressed="true"]`);
    claim.classList.toggle("labelled", claim.dataset.claims.split(" ").some(given));
  }
}
all(".card").forEach(markLabelled);

async function send(choices, verdict) {
  const failure = document.getElementById("failure"), { key, place, drawnAt } = choices.dataset;
  const where = place ? { place: place.split(" ").map(Number) } : { drawn_at: Number(drawnAt) };
  try {
    const reply = await fetch(failure.dataset.labels, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ key, verdict, ...where }),
      keepalive: true,
    });
    if (!reply.ok) throw new Error((await reply.json()).error);
  } catch (error) {
    const cause = error instanceof TypeError ? "The viewer is not running." : error.message;
    failure.textContent = `That label was not saved. ${cause}`;
    failure.hidden = false;
    failure.scrollIntoView({ block: "nearest" });
    return false;
  }
  for (const button of all("button", choices)) button.setAttribute("aria-pressed", button.value === verdict);
  markLabelled(choices.closest(".card"));
  return true;
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".choices button");
  if (!button) return;
  const choices = button.parentNode;
  const takenBack = choices.dataset.place && button.getAttribute("aria-pressed") === "true";
  // One at a time, so that the last key pressed is the last one written.
  saving = saving.then(() => send(choices, takenBack ? null : button.value));
  choices.dispatchEvent(new Event("labelled", { bubbles: true }));
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!/^[1-5]$/.test(key) || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input, select")) return;
  const card = document.getElementById("drawn") ?? target.closest(".card");
  const showing = card ? all(".verdict:not([hidden]) .choices", card) : [];
  const choices = target.closest(".verdict:not([hidden]) .choices") ?? showing[0];
  choices?.children[key - 1].click();
});
