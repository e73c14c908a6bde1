// Groups the cells into slides by their standard slide metadata, and turns them with a clicker's keys.
(() => {
  const stage = document.createElement("div");
  stage.id = "stage";
  const steps = []; // one for each press: a slide, or a fragment of it
  const slides = [];
  for (const cell of document.querySelectorAll(".cell")) {
    const kind = cell.dataset.slide;
    const shows = kind !== "skip" && kind !== "notes";
    if (kind === "slide" || kind === "subslide" || (shows && !slides.length)) {
      slides.push(stage.appendChild(document.createElement("section")));
      slides.at(-1).className = "slide";
      steps.push(slides.length - 1);
    } else if (kind === "fragment") {
      steps.push(slides.length - 1);
    }
    cell.dataset.step = steps.length - 1;
    (slides.at(-1) ?? stage).append(cell);
  }
  stage.insertAdjacentHTML(
    "beforeend",
    `<nav><a id="next-notebook" hidden></a><button aria-label="Previous slide">‹</button>
     <span id="counter"></span><button aria-label="Next slide">›</button></nav>`,
  );
  document.getElementById("rendered_cells").append(stage);
  const next = stage.querySelector("#next-notebook");

  let step = 0;
  function show(wanted) {
    step = Math.max(0, Math.min(wanted, steps.length - 1));
    slides.forEach((slide, i) => slide.classList.toggle("current", i === steps[step]));
    for (const cell of stage.querySelectorAll(".cell")) cell.classList.toggle("waiting", cell.dataset.step > step);
    stage.querySelector("#counter").textContent = `${steps[step] + 1} / ${slides.length}`;
    next.hidden = !next.href || step < steps.length - 1;
    history.replaceState(null, "", `#${steps[step] + 1}`);
  }
  function turn(by) {
    if (by > 0 && !next.hidden) return next.click();
    // An animation left playing would keep the kernel busy behind the next slide.
    stage.querySelector(".current .widget-play .fa-pause")?.parentElement.click();
    show(step + by);
  }
  function goToAddress() {
    const place = decodeURIComponent(location.hash.slice(1)); // a slide's number, or a heading
    const slide = document.getElementById(place)?.closest(".slide");
    show(steps.indexOf(slide ? slides.indexOf(slide) : Number(place) - 1));
  }
  const fit = () => (stage.style.transform = `scale(${Math.min(innerWidth / 1280, innerHeight / 720)})`);

  const turns = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };
  const toggles = { b: "blank", ".": "blank", n: "with-notes" };
  function onKey(event) {
    const typing = event.target.matches("textarea, input[type=text], [contenteditable=true]");
    if (event.ctrlKey || event.metaKey || event.altKey || (typing && !event.key.startsWith("Page"))) return;
    if (event.key in turns) turn(turns[event.key]);
    else if (event.key in toggles) document.body.classList.toggle(toggles[event.key]);
    else if (event.key === "f") document.documentElement.requestFullscreen();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("keydown", onKey, true); // capture it, or a slider with the focus would move too
  addEventListener("resize", fit);
  addEventListener("hashchange", goToAddress);
  stage.querySelectorAll("nav button").forEach((button, i) => (button.onclick = () => turn(i ? 1 : -1)));
  fit();
  goToAddress();

  fetch(`${document.body.dataset.baseUrl}api/contents/`)
    .then((response) => response.json())
    .then(({ content }) => {
      const names = content.filter((file) => file.type === "notebook").map((file) => file.name).sort();
      const name = names[names.indexOf(decodeURIComponent(location.pathname.split("/").pop())) + 1];
      if (!name) return;
      next.href = `./${encodeURIComponent(name)}`;
      next.textContent = `Next: ${name.replace(/\.ipynb$/, "").replaceAll("_", " ")}`;
      show(step);
    });
})();
