// The address names the open definition, and each entry of the browser's history
// remembers how far its reader had got.

/** @typedef {{graph: number, panel: number, expanded: boolean[]}} Place */

/**
 * Reads what follows the # of the address.
 * @returns {string}
 */
function wanted() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1); // a name may hold a bare %
  }
}

/**
 * Returns the definitions that a name, a hash, or four or more of its first digits may mean.
 * @param {Vertex[]} all
 * @param {string} text
 * @returns {Vertex[]}
 */
function lookUp(all, text) {
  const digits = text.replace(/^#/, "").toLowerCase();
  const byHash = all.filter(({ def }) => digits.length >= 4 && def.hash.startsWith(digits));
  const byName = all.filter(({ def }) => def.name === text || def.aliases?.includes(text));
  return byName.length > 0 && digits.length < 64 ? byName : byHash;
}

/**
 * @param {HTMLElement} graph
 * @param {HTMLElement} panel
 * @returns {Place}
 */
function placeIn(graph, panel) {
  return { graph: graph.scrollTop, panel: panel.scrollTop, expanded: [...panel.querySelectorAll("details")].map((d) => d.open) };
}

/**
 * @param {Place} place
 * @param {HTMLElement} graph
 * @param {HTMLElement} panel
 */
function returnTo(place, graph, panel) {
  panel.querySelectorAll("details").forEach((d, i) => (d.open = place.expanded[i]));
  graph.scrollTop = place.graph;
  panel.scrollTop = place.panel;
}

/**
 * Returns a key for the current entry of the history, the same on each visit to it.
 * @returns {number}
 */
function historyEntry() {
  if (history.state === null) history.replaceState(Math.random(), "");
  return history.state;
}
