// The keyboard and the clicks of the deck that holds this widget. Slides keep the arrows, b, f and n.
const ACTIONS = { " ": "flip", 1: "missed", 2: "known", s: "shuffle" };

function listen(deck, send, signal) {
  const card = deck.querySelector(".flashcards-card");
  card.setAttribute("aria-live", "polite"); // screen readers then read each question and answer
  // The focus rests on the deck itself: inside a card it would be lost when the card is redrawn.
  deck.tabIndex = 0;
  const hold = () => deck.focus({ preventScroll: true });
  let leaving = false; // has the reader asked to leave the deck?

  function onKey(event) {
    if (!deck.contains(event.target)) return;
    const key = event.key.toLowerCase();
    leaving = key === "escape" || key === "tab";
    const command = event.ctrlKey || event.metaKey;
    if (command && key === "s") return; // saving still works
    event.stopPropagation(); // or JupyterLab would take 1 to mean "make this cell a heading"
    if (command || event.altKey || (key === " " && event.target.matches("button"))) return;
    if (key === "escape") deck.closest(".jp-Cell")?.focus({ preventScroll: true });
    const action = ACTIONS[key] ?? ACTIONS[event.code.replace("Digit", "")]; // French digits need Shift
    if (!action) return;
    event.preventDefault();
    hold();
    if (!event.repeat) send(action);
  }

  function onClick(event) {
    const byKeyboard = !event.detail;
    if (byKeyboard || event.target.closest("a, select, label")) return;
    hold();
    if (card.contains(event.target) && !String(getSelection())) send("flip");
  }

  // JupyterLab may move the focus to the cell a moment after a click, where the next key would edit it.
  function onBlur(event) {
    if (!leaving && event.relatedTarget?.matches(".jp-Cell") && event.relatedTarget.contains(deck)) hold();
  }

  addEventListener("pointerdown", (event) => (leaving = !deck.contains(event.target)), { capture: true, signal });
  deck.addEventListener("focusout", onBlur, { signal });
  addEventListener("keydown", onKey, { capture: true, signal }); // on the window, to come before JupyterLab
  deck.addEventListener("click", onClick, { signal });
}

function render({ model, el }) {
  const listening = new AbortController();
  // A widget is drawn before it is put into its box.
  const waiting = setInterval(() => {
    const deck = el.closest(".flashcards");
    if (!deck?.querySelector(".flashcards-card")) return;
    clearInterval(waiting);
    listen(deck, (action) => model.send(action), listening.signal);
    el.classList.add("flashcards-keys");
  }, 20);
  return () => {
    clearInterval(waiting);
    listening.abort();
  };
}

export default { render };
