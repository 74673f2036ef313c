// Walks through the claims of one record, and then on to the next. Only a saved label moves it on.
"use strict";
{
  const card = document.getElementById("walked"), claims = all(".asked");
  const [back, forward, undo] = ["back", "forward", "undo"].map((id) => document.getElementById(id));
  const named = location.hash === "#last" ? claims.length - 1 : parseInt(location.hash.slice(1));
  let current = claims[named] ? named : Math.max(claims.findIndex((claim) => !givenIn(claim)), 0);

  // What each label replaced. It outlives the page, since the last one may be a record back.
  const replaced = JSON.parse(sessionStorage.getItem(location.pathname) ?? "[]");
  const remember = () => {
    sessionStorage.setItem(location.pathname, JSON.stringify(replaced.slice(-200)));
    undo.disabled = !replaced.length;
  };

  const show = () => {
    const position = claims[current].dataset.claim;
    hideEvidence(card);
    showEvidence(card, [position]);
    for (const span of all("[data-positions]")) {
      span.classList.toggle("current", span.dataset.positions.split(" ").includes(position));
    }
    claims[current].querySelector(".choices").scrollIntoView({ block: "nearest" });
  };

  // Keys that come while the next page loads were not meant for a claim that anyone has read.
  const leave = (address) => {
    location.assign(address);
    return new Promise(() => {});
  };

  const move = (step, button) => {
    if (!claims[current + step]) return button.dataset.page ? leave(button.dataset.page) : true;
    current += step;
    return show();
  };

  choose = async (_, verdict) => {
    const choices = claims[current].querySelector(".choices"), before = labelOf(choices, givenIn(choices));
    if (!await send(labelOf(choices, verdict))) return false;
    replaced.push({ label: before, at: forward.dataset.at, claim: current });
    remember();
    return move(1, forward);
  };

  const takeBack = async () => {
    const last = replaced.at(-1);
    if (!last || !await send(last.label)) return false;
    replaced.pop();
    remember();
    if (last.at !== forward?.dataset.at) return leave(`?at=${last.at}#${last.claim}`);
    current = last.claim;
    return show();
  };

  forward?.addEventListener("click", () => inTurn(() => move(1, forward)));
  back?.addEventListener("click", () => inTurn(() => move(-1, back)));
  undo.addEventListener("click", () => inTurn(takeBack));
  document.addEventListener("keydown", ({ key, altKey, metaKey, ctrlKey, repeat }) => {
    if (repeat || altKey) return;
    if (metaKey || ctrlKey ? key === "z" : key.toLowerCase() === "u") inTurn(takeBack);
    else if (!metaKey && !ctrlKey) ({ ArrowLeft: back, ArrowRight: forward })[key]?.click();
  });
  window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  remember();
  if (card) show();
}
