// The state of the page is its address, which names the open definition, and its
// search box and buttons. All else is worked out from those.

const vertices = readVertices();
const search = /** @type {HTMLInputElement} */ (byId("search"));
const filters = [...document.querySelectorAll("button")];
const graph = byId("graph");
const panel = byId("panel");
const main = byId("main");
const pageTitle = document.title;

/** @type {Map<number, Place>} by entry of the history */
const places = new Map();
/** @type {{entry: number, vertex?: Vertex}} what the page shows now */
let showing = { entry: 0 };

/** @returns {Vertex | undefined} */
function selected() {
  return showing.vertex;
}

/** @returns {HTMLAnchorElement[]} in reading order */
function shownLinks() {
  return [...graph.querySelectorAll("a")].filter((link) => !link.hidden);
}

/**
 * @param {HTMLElement} button
 * @returns {boolean}
 */
function isPressed(button) {
  return button.ariaPressed === "true";
}

/** @returns {(vertex: Vertex) => boolean} whether the search and the filters let a vertex through */
function currentFilter() {
  const query = search.value.trim().toLowerCase();
  const hash = query.replace(/^#/, "");
  const levels = filters.filter(isPressed).flatMap((button) => button.dataset.level ?? []);
  const survivorsOnly = isPressed(byId("survivors"));
  return ({ def, words }) =>
    (words.includes(query) || (hash.length >= 4 && def.hash.startsWith(hash))) &&
    (levels.length === 0 || levels.includes(def.level)) &&
    (!survivorsOnly || (def.mutation?.survivors ?? []).some((s) => !s.waived));
}

/** Shows the vertices that match, and sets apart those that the open one is not related to. */
function showGraph() {
  const chosen = selected();
  const related = chosen && new Set([...reach(chosen, "deps"), ...reach(chosen, "users")]);
  const matches = currentFilter();
  const relatedOnly = isPressed(byId("related"));
  for (const vertex of vertices) {
    const apart = related !== undefined && !related.has(vertex);
    vertex.link.hidden = !matches(vertex) || (apart && relatedOnly);
    vertex.link.classList.toggle("apart", apart);
    vertex.link.ariaCurrent = vertex === chosen ? "true" : null;
  }
  for (const row of graph.querySelectorAll("div")) row.hidden = !row.querySelector("a:not([hidden])");
  const shown = shownLinks();
  byId("count").textContent = `${shown.length} shown`;
  byId("nothing").hidden = shown.length > 0;
  byId("related").toggleAttribute("disabled", !chosen);
  graph.classList.toggle("chosen", chosen !== undefined);
  setTabStop(chosen && !chosen.link.hidden ? chosen.link : shown[0]);
  drawEdges(vertices, chosen);
}

/**
 * The graph is one stop of the Tab key, however large it is.
 * @param {HTMLElement | undefined} link
 */
function setTabStop(link) {
  graph.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  link?.setAttribute("tabindex", "0");
}

function showSelection() {
  const before = showing;
  places.set(before.entry, placeIn(main, panel));
  const found = wanted() ? lookUp(vertices, wanted()) : [];
  const chosen = found.length === 1 ? found[0] : undefined;
  showing = { entry: historyEntry(), vertex: chosen };

  document.title = chosen ? `${visible(chosen.def.name)} · ${pageTitle}` : pageTitle;
  byId("unknown").hidden = !wanted() || chosen !== undefined;
  byId("unknown").replaceChildren(make("span", found.length > 1 ? "Several definitions have" : "Nothing in this report has",
    " the name or hash ", make("code", wanted()), "."));
  panel.replaceChildren(chosen ? panelOf(chosen, vertices, closePanel) : "");
  panel.hidden = !chosen;
  showGraph();

  const place = places.get(showing.entry);
  if (place) {
    returnTo(place, main, panel);
  } else {
    panel.scrollTop = 0;
    chosen?.link.scrollIntoView({ block: "nearest" });
  }
  // Whoever is moving about the graph keeps their place in it.
  if (chosen && !graph.contains(document.activeElement)) panel.focus({ preventScroll: true });
  if (!chosen && before.vertex) (before.vertex.link.hidden ? shownLinks()[0] : before.vertex.link)?.focus();
}

function closePanel() {
  history.pushState(null, "", "#");
  showSelection();
}

/** @returns {HTMLAnchorElement | undefined} the link that the search most likely means */
function bestMatch() {
  const query = search.value.trim();
  const shown = vertices.filter((v) => !v.link.hidden);
  const best = shown.find((v) => v.def.name === query) ?? shown.find((v) => v.def.name.toLowerCase() === query.toLowerCase());
  return best?.link ?? shownLinks()[0];
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target === search && event.key === "Enter") {
    bestMatch()?.click();
  } else if (target === search && event.key === "ArrowDown") {
    bestMatch()?.focus();
  } else if (target !== search && event.key === "/") {
    search.focus();
    search.select();
  } else if (event.key === "Escape" && !panel.hidden) {
    closePanel();
  } else if (event.key.startsWith("Arrow") && graph.contains(target)) {
    neighbour(shownLinks(), target, event.key)?.focus();
  } else {
    return;
  }
  event.preventDefault();
}

/**
 * Draws the edges of whatever is pointed at, or else of the open definition.
 * @param {Event} event
 */
function preview(event) {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (link && event.type === "focusin") setTabStop(link);
  drawEdges(vertices, vertices.find((v) => v.link === link) ?? selected());
}

for (const button of filters) {
  button.addEventListener("click", () => {
    button.ariaPressed = String(!isPressed(button));
    showGraph();
  });
}
for (const type of ["pointerover", "pointerleave", "focusin"]) graph.addEventListener(type, preview);
search.addEventListener("input", showGraph);
addEventListener("hashchange", showSelection);
addEventListener("keydown", onKey);
new ResizeObserver(() => drawEdges(vertices, selected())).observe(graph);
showSelection();
