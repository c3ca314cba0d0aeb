// The page is complete without this. It only winds the pictures back to an earlier step.
const byId = (id) => document.getElementById(id);
const slider = byId("slider");
const end = Number(slider.max);

const story = byId("story");

function storyAt(step) {
  const row = byId(`step-${step}`);
  if (!row) return story.dataset[step ? "last" : "first"];
  return `${row.dataset.title}: ${row.cells[1].textContent} ${row.dataset.review}`;
}

// With room for the longest text, none is cut and the slider stays under the finger.
function makeRoom() {
  const stories = Array.from({ length: end + 1 }, (_, step) => storyAt(step));
  story.style.minHeight = 0;
  story.textContent = stories.reduce((one, other) => (other.length > one.length ? other : one));
  story.style.minHeight = `${story.scrollHeight}px`;
  show(slider.value);
}

function show(wanted) {
  slider.value = wanted;
  const step = Number(slider.value);
  for (const shape of document.querySelectorAll("[data-start]")) {
    const { start, stop = Infinity } = shape.dataset;
    shape.classList.toggle("off", step < Number(start) || step >= Number(stop));
  }
  for (const item of byId("key").children) {
    item.classList.toggle("off", !document.querySelector(`.grid .${item.dataset.shape}:not(.off)`));
  }
  const row = byId(`step-${step}`);
  story.textContent = storyAt(step);
  story.classList.toggle("offence", Boolean(row?.classList.contains("offence")));
  const now = byId("now");
  now?.setAttribute("transform", `translate(${560 * Math.min(step / now.dataset.turns - 1, 0)})`);
}

slider.addEventListener("input", () => show(slider.value));
byId("back").addEventListener("click", () => show(Number(slider.value) - 1));
byId("next").addEventListener("click", () => show(Number(slider.value) + 1));
for (const link of document.querySelectorAll("[data-step]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    show(link.dataset.step);
    byId("stage").scrollIntoView();
    slider.focus({ preventScroll: true });
  });
}
addEventListener("beforeprint", () => show(end));
byId("controls").hidden = false;
addEventListener("resize", makeRoom);
makeRoom();
