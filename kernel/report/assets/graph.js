// The browser lays the rows of the graph out. This draws the edges between them.

/** More edges than this are a tangle, and are not drawn. */
const MAX_EDGES = 250;

/** @typedef {[Vertex, Vertex]} Edge from a definition to one that it uses */

/**
 * Draws the edges between functions faintly, and those at one vertex boldly.
 * @param {Vertex[]} all
 * @param {Vertex | undefined} chosen
 */
function drawEdges(all, chosen) {
  const calls = edgesFrom(all).filter(([, to]) => to.def.level !== "type");
  /** @type {Edge[]} */
  const up = chosen ? chosen.users.map((user) => [user, chosen]) : [];
  const paths = {
    edges: calls.length > MAX_EDGES ? "" : curves(calls),
    "edges-down": curves(edgesFrom(chosen ? [chosen] : []).slice(0, MAX_EDGES)),
    "edges-up": curves(up.filter(isShown).slice(0, MAX_EDGES)),
  };
  for (const [id, path] of Object.entries(paths)) byId(id).setAttribute("d", path);
}

/**
 * @param {Vertex[]} vertices
 * @returns {Edge[]}
 */
function edgesFrom(vertices) {
  return vertices.flatMap((from) => from.deps.map((to) => /** @type {Edge} */ ([from, to]))).filter(isShown);
}

/**
 * @param {Edge} edge
 * @returns {boolean}
 */
function isShown(edge) {
  return edge.every((end) => !end.link.hidden);
}

/**
 * @param {Edge[]} edges
 * @returns {string} an SVG path
 */
function curves(edges) {
  return edges.map(([{ link: from }, { link: to }]) => {
    const top = from.offsetTop + from.offsetHeight;
    const middle = (top + to.offsetTop) / 2;
    return `M${centre(from)},${top}C${centre(from)},${middle} ${centre(to)},${middle} ${centre(to)},${to.offsetTop}`;
  }).join("");
}

/**
 * @param {HTMLElement} element
 * @returns {number}
 */
function centre(element) {
  return element.offsetLeft + element.offsetWidth / 2;
}

/**
 * Returns the link that an arrow key leads to, if any.
 * @param {HTMLElement[]} links those that are shown, in reading order
 * @param {HTMLElement} from
 * @param {string} key
 * @returns {HTMLElement | undefined}
 */
function neighbour(links, from, key) {
  const at = links.indexOf(from);
  if (key === "ArrowLeft") return links[at - 1];
  if (key === "ArrowRight") return links[at + 1];
  const onward = key === "ArrowDown" ? links.slice(at) : links.slice(0, at).reverse();
  const next = onward.find((link) => link.offsetTop !== from.offsetTop);
  /** @type {(link: HTMLElement) => number} */
  const distance = (link) => Math.abs(centre(link) - centre(from));
  return onward.filter((link) => link.offsetTop === next?.offsetTop).sort((a, b) => distance(a) - distance(b))[0];
}
