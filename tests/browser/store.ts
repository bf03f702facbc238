// Runs the built binary on a scratch data folder.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const ROOT = resolve(import.meta.dirname, "../..");
export const PASSWORD = "lantern over the harbour";

const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"], { cwd: ROOT });
const { target_directory } = JSON.parse(metadata.toString()) as { target_directory: string };
const BINARY = process.env.REELGRAPH_BINARY ?? join(target_directory, "debug/reelgraph");

/** Everything that a process prints up to the first line that matches. */
export async function outputUntil(child: ChildProcess, pattern: RegExp): Promise<string> {
  if (!child.stdout) throw new Error("the output is not piped");
  let output = "";
  for await (const line of createInterface({ input: child.stdout })) {
    output += `${line}\n`;
    if (pattern.test(line)) {
      child.stdout.resume();
      return output;
    }
  }
  throw new Error(`${child.spawnfile} ended early:\n${output}`);
}

export async function stop(child: ChildProcess): Promise<void> {
  if (child.kill("SIGINT")) await once(child, "exit");
}

export class Store {
  private constructor(
    private readonly server: ChildProcess,
    private readonly folder: string,
    readonly url: string,
    readonly oneTimePassword: string,
  ) {}

  static async serve(...options: string[]): Promise<Store> {
    const folder = mkdtempSync(join(tmpdir(), "reelgraph-"));
    const line = ["serve", "--data", folder, "--listen", "127.0.0.1:0", "--trusted-proxy", "127.0.0.1", ...options];
    const server = spawn(BINARY, line, { stdio: ["ignore", "pipe", "inherit"] });
    const output = await outputUntil(server, /serving at/);
    return new Store(server, folder, /http:\S+/.exec(output)?.[0] ?? "", /password (\S+)/.exec(output)?.[1] ?? "");
  }

  run(...line: string[]): void {
    execFileSync(BINARY, [...line, "--data", this.folder], { input: PASSWORD, stdio: "pipe" });
  }

  importMovies(csv: string): void {
    const films = mkdtempSync(join(this.folder, "films-"));
    writeFileSync(join(films, "movies.csv"), csv);
    this.run("import", films);
  }

  async close(): Promise<void> {
    await stop(this.server);
    rmSync(this.folder, { recursive: true });
  }
}
