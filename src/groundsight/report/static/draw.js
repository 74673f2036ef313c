// Walks through the claims of a drawn record, and then on to the next record.
"use strict";
{
  const claims = all(".asked"), [back, forward] = ["back", "forward"].map((id) => document.getElementById(id));
  const isOpen = (claim) => !claim.querySelector('[aria-pressed="true"]');
  let current = location.hash === "#last" ? claims.length - 1 : Math.max(claims.findIndex(isOpen), 0);

  const show = () => {
    claims.forEach((claim, at) => { claim.hidden = at !== current; });
    for (const span of all("[data-positions]")) {
      span.classList.toggle("current", span.dataset.positions.split(" ").includes(claims[current]?.dataset.position));
    }
    claims[current]?.scrollIntoView({ block: "nearest" });
  };

  const move = async (step, button) => {
    if (!claims[current] || (!claims[current + step] && !button.dataset.page)) return;
    current += step;
    show();
    if (claims[current]) return;
    await saving;
    if (document.getElementById("failure").hidden) return location.assign(button.dataset.page);
    current = Math.max(claims.findIndex(isOpen), 0);
    show();
  };

  document.addEventListener("labelled", () => move(1, forward));
  forward.addEventListener("click", () => move(1, forward));
  back.addEventListener("click", () => move(-1, back));
  document.addEventListener("keydown", (event) => {
    if (!event.altKey && !event.metaKey) ({ ArrowLeft: back, ArrowRight: forward })[event.key]?.click();
  });
  window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  show();
}
