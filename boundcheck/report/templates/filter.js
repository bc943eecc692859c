const [filter, words, verdict, expand, shown] =
  ["filter", "words", "verdict", "expand", "shown"].map(id => document.getElementById(id));
const claims = [...document.querySelectorAll(".claim")];
const texts = claims.map(claim =>
  [claim.parentNode.querySelector("h3"), ...claim.querySelectorAll(".words")]
    .map(part => part.textContent).join(" ").toLowerCase());
const visible = () => claims.filter(claim => !claim.hidden);

// A number matches whole, so that "theorem 5" finds neither Theorem 51 nor the year 2015.
const pattern = word => /^\d+$/.test(word)
  ? new RegExp(`(^|[^\\d.])${word}(?!\\d)`)
  : { test: text => text.includes(word) };

function apply() {
  const wanted = words.value.toLowerCase().split(/\s+/).map(pattern);
  claims.forEach((claim, index) => {
    claim.hidden = !(wanted.every(word => word.test(texts[index]))
      && (!verdict.value || claim.classList.contains(verdict.value)));
  });
  for (const group of document.querySelectorAll(".group")) {
    group.hidden = !group.querySelector(".claim:not([hidden])");
  }
  shown.value = `${visible().length} of ${claims.length}`;
}

function reveal(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (!target?.matches(".claim, .group")) return;
  if (target.hidden) {
    words.value = verdict.value = "";
    apply();
  }
  target.open = true;
  target.scrollIntoView();
}

filter.hidden = false;
filter.addEventListener("input", apply);
expand.addEventListener("click", () => {
  const open = expand.textContent === "Open all";
  for (const claim of open ? visible() : claims) claim.open = open;
  expand.textContent = open ? "Close all" : "Open all";
});
addEventListener("click", event => reveal(event.target.closest("a")?.hash ?? ""));
addEventListener("hashchange", () => reveal(location.hash));
apply();
reveal(location.hash);
