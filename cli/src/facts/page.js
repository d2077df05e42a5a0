const words = /** @type {HTMLInputElement} */ (document.getElementById("words"));
const relation = /** @type {HTMLSelectElement} */ (document.getElementById("relation"));
const least = /** @type {HTMLInputElement} */ (document.getElementById("least"));
const count = /** @type {HTMLOutputElement} */ (document.getElementById("count"));

/**
 * Without case and accents.
 * @param {string} text
 */
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const facts = Array.from(document.querySelectorAll("article"), (element) => ({
  element,
  text: fold(element.querySelector(".fact")?.textContent ?? ""),
  relation: element.querySelector(".relation")?.textContent ?? "",
  score: Number(element.dataset.score),
}));

const byRelation = Map.groupBy(facts, (fact) => fact.relation);
for (const name of [...byRelation.keys()].sort()) {
  relation.add(new Option(`${name} (${byRelation.get(name)?.length})`, name));
}

function filter() {
  const wanted = fold(words.value).split(/\s+/);
  const [name, score] = [relation.value, Number(least.value)];
  let shown = 0;
  for (const fact of facts) {
    const fits =
      fact.score >= score &&
      (name === "" || fact.relation === name) &&
      wanted.every((word) => fact.text.includes(word));
    if (fact.element.hidden === fits) fact.element.hidden = !fits;
    shown += Number(fits);
  }
  count.value = `${shown.toLocaleString("en")} of ${facts.length.toLocaleString("en")}`;
}

document.addEventListener("input", filter);
filter();
