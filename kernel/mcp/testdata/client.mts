// Drives `oath serve` with the official TypeScript client, on stdio and over
// HTTP, as a reading of the protocol that owes nothing to the Go SDK.
// `make mcp-client` runs it from the module's root, with oath on PATH.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { CallToolResult, Progress } from "@modelcontextprotocol/sdk/types.js";

const token: string = "0123456789abcdef";

function textOf(result: CallToolResult): string {
  return result.content.map((block): string => (block.type === "text" ? block.text : "")).join("");
}

async function exercise(label: string, transport: Transport): Promise<void> {
  const client: Client = new Client({ name: "oath-check", version: "1" });
  await client.connect(transport);
  const progress: Progress[] = [];
  const call = async (name: string, args: Record<string, unknown>): Promise<CallToolResult> =>
    (await client.callTool({ name, arguments: args }, undefined, {
      onprogress: (step: Progress): void => void progress.push(step),
    })) as CallToolResult;

  assert.equal(client.getServerVersion()?.name, "oath");
  await client.ping();
  const { tools } = await client.listTools();
  assert.deepEqual(tools.find((tool): boolean => tool.name === "put")?.inputSchema.required, ["source"]);

  await call("init", {});
  const examples: RegExpMatchArray[] = [...(client.getInstructions() ?? "").matchAll(/```oath\n(.*?)```/gs)];
  assert.ok(examples.length > 0);
  for (const [, source] of examples) {
    assert.match(textOf(await call("put", { source })), /^✓ [^✗]*$/);
  }
  const value: CallToolResult = await call("eval", { expr: "(clamp 0 9 12)" });
  assert.equal(textOf(value), "9 : Int");
  assert.deepEqual(value.structuredContent, { value: "9", type: "Int" });

  assert.match(textOf(await call("mutate", { all: true })), /mutants killed/);
  assert.ok(progress.length > 0);

  for (const failed of [await call("nope", {}), await call("put", { source: "(defn f [] [] Int zz)" })]) {
    assert.equal(failed.isError, true);
    assert.match(textOf(failed), /^error: /);
  }
  for (const { uri } of (await client.listResources()).resources) {
    assert.match((await client.readResource({ uri })).contents.map((page): string => ("text" in page ? page.text : "")).join(""), /^# /);
  }
  await assert.rejects(client.listPrompts(), { code: -32601 });
  await client.close();
  console.log(`ok ${label}: ${tools.length} tools`);
}

// Takes a program from a false property, through a stuck goal, to a proof and to Go.
async function onProject(project: string): Promise<void> {
  mkdirSync(project);
  const client: Client = new Client({ name: "oath-check", version: "1" });
  await client.connect(new StdioClientTransport({ command: "oath", args: ["serve", "--project", project] }));
  const call = async (name: string, args: Record<string, unknown>): Promise<CallToolResult> =>
    (await client.callTool({ name, arguments: args }, undefined, { timeout: 700_000 })) as CallToolResult;
  const patient = { effort: "quick", timeout: 600 };
  const proof: string = readFileSync("kernel/mcp/testdata/gcd.proof", "utf8");

  await call("write_file", { path: "gcd.oath", text: readFileSync("kernel/mcp/testdata/gcd.oath", "utf8") });
  assert.match(textOf(await call("test", patient)), /euclid.is-greatest: .*\n +counterexample: /);
  await call("edit_file", { path: "gcd.oath", old: "(< d (euclid", new: "(<= d (euclid" });
  assert.match(textOf(await call("goal", { name: "euclid.is-greatest", ...patient })), /stuck at:.*\(proof euclid.is-greatest /s);
  assert.equal((await call("try", { forms: proof, ...patient })).structuredContent?.ok, true);
  assert.deepEqual(readdirSync(project), ["gcd.oath"]);
  await call("write_file", { path: "gcd.proof", text: proof });
  assert.deepEqual((await call("test", patient)).structuredContent, { ok: true, counts: { proven: 4 }, attention: [] });
  const files = (await call("compile", { output: "gcd" })).structuredContent?.files as string[];
  assert.match(files.map((file): string => readFileSync(join(project, file), "utf8")).join(""), /^func Euclid\(/m);
  assert.equal((await call("read_file", { path: "../tokens.json" })).isError, true);
  await client.close();
  console.log("ok project: from a false property to Go");
}

async function overHTTP(dir: string): Promise<void> {
  const tokens: string = join(dir, "tokens.json");
  writeFileSync(tokens, JSON.stringify({ [token]: { principal: "alice", write: true } }));
  const server = spawn("oath", ["serve", "--store", join(dir, "http"), "--http", "0", "--tokens", tokens]);
  try {
    const [line]: string[] = await once(createInterface(server.stderr), "line");
    const requestInit: RequestInit = { headers: { Authorization: `Bearer ${token}` } };
    await exercise("http", new StreamableHTTPClientTransport(new URL(JSON.parse(line).url), { requestInit }));
  } finally {
    server.kill();
  }
  assert.deepEqual(await once(server, "exit"), [0, null]);
}

const dir: string = mkdtempSync(join(tmpdir(), "oath-mcp-"));
try {
  await exercise("stdio", new StdioClientTransport({ command: "oath", args: ["serve", "--store", join(dir, "stdio")] }));
  await overHTTP(dir);
  await onProject(join(dir, "project"));
} finally {
  rmSync(dir, { recursive: true });
}
