"use strict";
// The data of the page, and the one way in which its text reaches the document.

/**
 * @typedef {object} Definition
 * @property {string} name
 * @property {string[]} [aliases]
 * @property {string} hash
 * @property {string} level
 * @property {number[]} deps places in the list of definitions
 * @property {number} weakest likewise
 * @property {boolean} [undermined] it uses a falsified function, and is not one
 * @property {string} headline
 * @property {string} [termination]
 * @property {string} [confinement]
 * @property {string} source
 * @property {Property[]} [props]
 * @property {Mutation} [mutation]
 * @property {string} [license]
 * @property {string} [publisher]
 * @property {JournalEvent[]} [history]
 */
/** @typedef {{name: string, statement: string, verdict: string, counterexample?: string, detail?: string, stuck?: Stuck, certificate?: Certificate}} Property */
/** @typedef {{method: string, tier: string, obligations: number, rlimit: number, safety: string, lemmas?: Lemma[], trusts?: string[]}} Certificate */
/** @typedef {{name?: string, statement: string, node?: number}} Lemma a stored one has a name, and may have a place in the list */
/** @typedef {{case: string, given?: string[], goal: string}} Stuck */
/** @typedef {{killed: number, total: number, survivors?: Survivor[]}} Mutation */
/** @typedef {{description: string, before?: string, after?: string, waived?: string}} Survivor */
/** @typedef {{seq: number, time: string, author: string, status: string, hash?: string, error?: string, signed?: boolean}} JournalEvent */
/** @typedef {{def: Definition, link: HTMLAnchorElement, deps: Vertex[], users: Vertex[], words: string}} Vertex */
/** @typedef {Node | string | false | undefined} Content */

/**
 * Returns an element that the page is known to have.
 * @param {string} id
 * @returns {HTMLElement}
 */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Makes an element. Strings become text, never markup, and characters that could
 * hide or reorder text are spelt out.
 * @param {string} selector a tag, then any classes, as in "p.note"
 * @param {...Content} content what is false, missing or empty is left out
 * @returns {HTMLElement}
 */
function make(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const part of content) {
    if (part) element.append(typeof part === "string" ? visible(part) : part);
  }
  return element;
}

/**
 * @param {string} text
 * @returns {string}
 */
function visible(text) {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));
}

/**
 * Joins each definition to its link in the graph, and to its neighbours.
 * @returns {Vertex[]} each after its dependencies
 */
function readVertices() {
  /** @type {Definition[]} */
  const definitions = JSON.parse(byId("data").textContent ?? "");
  const links = new Map([...byId("graph").querySelectorAll("a")].map((a) => [a.hash.slice(1), a]));
  /** @type {Vertex[]} */
  const all = [];
  for (const def of definitions) {
    /** @type {Vertex} */
    const vertex = {
      def,
      link: /** @type {HTMLAnchorElement} */ (links.get(def.hash)),
      deps: def.deps.map((i) => all[i]),
      users: [],
      words: [def.name, ...(def.aliases ?? []), ...(def.props ?? []).map((p) => p.name)].join("\n").toLowerCase(),
    };
    for (const dep of vertex.deps) dep.users.push(vertex);
    all.push(vertex);
  }
  return all;
}

/**
 * Returns a vertex and all that it leads to.
 * @param {Vertex} start
 * @param {"deps" | "users"} direction
 * @returns {Set<Vertex>}
 */
function reach(start, direction) {
  const found = new Set([start]);
  for (const vertex of found) {
    for (const next of vertex[direction]) found.add(next);
  }
  return found;
}
