/**
 * The row of the triple that `target` stands for, then its subject and its object.
 * @param {EventTarget | null} target
 * @returns {Element[]}
 */
function partsOf(target) {
  const own = target instanceof Element ? target.closest("[data-triple]") : null;
  const section = own?.closest("section");
  const row = section?.querySelector("ol")?.children[Number(own?.getAttribute("data-triple"))];
  if (!section || !row) return [];
  const marks = section.querySelectorAll(".text mark");
  return [
    row,
    ...["subject", "object"].map((side) => marks[Number(row.getAttribute(`data-${side}`))]),
  ];
}

/** @param {Event} event */
function light(event) {
  const parts = partsOf(event.target);
  if (parts.length === 0) return;
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  for (const part of parts) part.classList.add("lit");
  if (event.type === "mouseover") return;
  // Whichever of the row and the text was not chosen comes into view.
  const [row, subject] = parts;
  const isRow = event.target instanceof Node && row.contains(event.target);
  (isRow ? subject : row).scrollIntoView({ block: "nearest" });
}

for (const type of ["mouseover", "click", "focusin"]) document.addEventListener(type, light);
