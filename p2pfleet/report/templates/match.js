// The page is complete without this. It only winds the pictures back to an earlier turn.
const byId = (id) => document.getElementById(id);
const slider = byId("slider");
const rows = document.querySelectorAll("tbody tr");

function show(wanted) {
  slider.value = wanted;
  const turn = Number(slider.value);
  for (const mark of document.querySelectorAll("[data-turn]")) {
    mark.classList.toggle("later", Number(mark.dataset.turn) > turn);
    mark.classList.toggle("latest", Number(mark.dataset.turn) === turn);
  }
  const row = rows[turn - 1];
  byId("story").textContent = row
    ? `Turn ${turn}: ${row.cells[1].textContent} ${row.dataset.review}`
    : "Before the first shot.";
  byId("now").setAttribute("transform", `translate(${560 * (turn / rows.length - 1)})`);
}

slider.addEventListener("input", () => show(slider.value));
byId("back").addEventListener("click", () => show(Number(slider.value) - 1));
byId("next").addEventListener("click", () => show(Number(slider.value) + 1));
byId("to-lie")?.addEventListener("click", (event) => show(event.target.value));
addEventListener("beforeprint", () => show(rows.length));
byId("controls").hidden = false;
show(rows.length);
