// The panel, which shows all that is known of one definition.

/**
 * @param {Vertex} vertex
 * @param {Vertex[]} all
 * @param {() => void} onClose
 * @returns {HTMLElement}
 */
function panelOf({ def, deps, users }, all, onClose) {
  const weakest = all[def.weakest];
  const close = make("button", "✕");
  close.ariaLabel = "Close";
  close.addEventListener("click", onClose);
  const isFunction = def.level !== "type";
  const failingFirst = [...(def.props ?? [])].sort((a, b) => Number(!a.counterexample) - Number(!b.counterexample));
  return make("div",
    make("div.title", make("h2", def.name), make(`span.badge.${def.level}`, def.level), close),
    def.undermined && make("p.warning", "It depends on ", linkTo(weakest), ", which is falsified. What is shown here holds of the code as it is, with that fault in it."),
    facts({
      "Hash": make("code", def.hash),
      "Also named": def.aliases?.join(", "),
      "Assurance": isFunction && def.headline,
      "Termination": def.termination,
      "Capabilities": def.confinement,
      "Weakest link": weakest.def !== def && linkTo(weakest),
      "Licence": def.license ?? "none asserted",
      "Signed by": def.publisher && make("code", def.publisher),
    }),
    section("Properties", failingFirst.map((p) => propertyCard(p, all))),
    section("Source", [make("pre", def.source)]),
    def.mutation && section("Mutants", mutationParts(def.mutation)),
    linkSection("Uses", deps),
    linkSection("Used by", users),
    section("History of the name", (def.history ?? []).map((event) => eventRow(event, def))));
}

/**
 * @param {string} title
 * @param {HTMLElement[]} parts
 * @returns {Content} nothing, if there are no parts
 */
function section(title, parts) {
  return parts.length > 0 && make("section", make("h3", title), ...parts);
}

/**
 * @param {Record<string, Content>} entries
 * @returns {HTMLElement}
 */
function facts(entries) {
  return make("dl", ...Object.entries(entries).flatMap(([term, value]) => (value ? [make("dt", term), make("dd", value)] : [])));
}

/**
 * @param {Vertex} vertex
 * @returns {HTMLElement}
 */
function linkTo(vertex) {
  const link = /** @type {HTMLElement} */ (vertex.link.cloneNode(true));
  link.hidden = false;
  link.tabIndex = 0;
  link.classList.remove("apart");
  link.querySelector("em:not(.falsified)")?.remove();
  return link;
}

/**
 * @param {string} title
 * @param {Vertex[]} vertices
 * @returns {Content}
 */
function linkSection(title, vertices) {
  const sorted = [...vertices].sort((a, b) => a.def.name.localeCompare(b.def.name));
  return sorted.length > 0 && section(title, [make("div.links", ...sorted.map(linkTo))]);
}

/**
 * @param {Property} p
 * @param {Vertex[]} all
 * @returns {HTMLElement}
 */
function propertyCard(p, all) {
  return make(`div.card.${p.verdict}`,
    make("div", make("strong", p.name), make("span.badge", p.verdict)),
    make("pre", p.statement),
    labelled("Counterexample", p.counterexample),
    p.detail && make("p.note", p.detail),
    p.stuck && make("div",
      make("p.note", "Stuck at " + p.stuck.case), labelled("Given", p.stuck.given?.join("\n")), labelled("To show", p.stuck.goal)),
    p.certificate && certificateOf(p.certificate, all));
}

/**
 * @param {string} label
 * @param {string | undefined} code
 * @returns {Content}
 */
function labelled(label, code) {
  return code && make("div", make("p.note", label), make("pre", code));
}

/**
 * @param {Certificate} c
 * @param {Vertex[]} all
 * @returns {HTMLElement}
 */
function certificateOf(c, all) {
  const lemmas = (c.lemmas ?? []).map((lemma) => make("div.lemma",
    make("p.note", lemma.name ? "Lemma " : "Found and proven on the way", lemmaName(lemma, all)),
    make("pre", lemma.statement)));
  return make("details", make("summary", "Certificate: " + c.method), facts({
    "Tier": c.tier,
    "Obligations": `${c.obligations}, each within rlimit ${c.rlimit.toLocaleString("en")}`,
    "Faults": c.safety,
    "Trusts": c.trusts?.join("; "),
  }), ...lemmas);
}

/**
 * @param {Lemma} lemma
 * @param {Vertex[]} all
 * @returns {Content} a link, if its function is in the report
 */
function lemmaName({ name, node }, all) {
  if (node === undefined) return name;
  const link = make("a", name);
  link.setAttribute("href", all[node].link.hash);
  return link;
}

/**
 * @param {Mutation} m
 * @returns {HTMLElement[]}
 */
function mutationParts(m) {
  const meter = document.createElement("meter");
  meter.value = m.killed / m.total;
  const survivors = (m.survivors ?? []).map((s) => make(s.waived ? "div.card.asserted" : "div.card.tested",
    make("div", make("code", s.description), make("span.badge", s.waived ? "waived" : "survived")),
    s.after && make("pre", `- ${s.before}\n+ ${s.after}`),
    s.waived && make("p.note", s.waived)));
  return [make("p", meter, `The properties kill ${m.killed} of ${m.total}.`), ...survivors];
}

/**
 * @param {JournalEvent} e
 * @param {Definition} def
 * @returns {HTMLElement}
 */
function eventRow(e, def) {
  return make("div.event",
    make("strong", e.status), " ", e.hash && make("code", "#" + e.hash.slice(0, 12)), e.hash === def.hash && " (this version)",
    make("div.note", `entry ${e.seq} · ${e.time} (self-reported) · ${e.author}`, e.signed && " · signed"),
    e.error && make("div.note", e.error));
}
