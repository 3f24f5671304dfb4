"use strict";

// Reads source with the grammar, in the engine that VS Code uses.

const assert = require("node:assert");
const fs = require("node:fs");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

/**
 * Returns each token of a line that has a scope, after the first two parts of that scope.
 * @param {string} line
 * @returns {Promise<string[]>}
 */
async function scopes(line) {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const path = require.resolve("./oath.tmLanguage.json");
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(fs.readFileSync(path, "utf8"), path),
  });
  const grammar = await registry.loadGrammar("source.oath");
  assert.ok(grammar);
  return grammar
    .tokenizeLine(line, textmate.INITIAL)
    .tokens.filter((token) => token.scopes.length > 1)
    .map((token) => `${token.scopes[token.scopes.length - 1].split(".", 2).join(".")} ${line.slice(token.startIndex, token.endIndex)}`);
}

test("a definition", async () => {
  assert.deepStrictEqual(await scopes('(defn big? [] [(type Int)] Bool (if (>= type -1/2) true "\\n;")) ; (if'), [
    "storage.type defn", "entity.name big?", "support.type Int", "support.type Bool", "keyword.control if",
    "keyword.operator >=", "constant.numeric -1/2", "constant.language true",
    'string.quoted "', "constant.character \\n", "string.quoted ;", 'string.quoted "', "comment.line ; (if",
  ]);
});

test("names that only start or end like a word", async () => {
  assert.deepStrictEqual(await scopes("(iffy x-1 2x is-true (list-of toUpper))"), []);
});
