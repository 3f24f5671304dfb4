"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/**
 * Starts `oath lsp`, which does all the work.
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
async function activate(context) {
  const command = vscode.workspace.getConfiguration("oath").get("path", "oath");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "oath" }));
  const client = new LanguageClient("oath", "Oath", { command, args: ["lsp"] }, { documentSelector });
  context.subscriptions.push(client);
  await client.start();
}

module.exports = { activate };
