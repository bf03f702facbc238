// Runs the built binary on a scratch data folder.

import { type ChildProcess, execFileSync, execSync, spawn } from "node:child_process";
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

/** The path of the first of these that is installed. */
export function findProgram(...names: string[]): string {
  return execSync(names.map((name) => `command -v ${name}`).join(" || ")).toString().trim();
}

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
  private grants = 0;

  private constructor(
    private readonly server: ChildProcess,
    private readonly folder: string,
    readonly url: string,
    readonly oneTimePassword: string,
    private readonly isDemo: boolean,
  ) {}

  static async serve(...options: string[]): Promise<Store> {
    const folder = mkdtempSync(join(tmpdir(), "reelgraph-"));
    const line = ["serve", "--data", folder, "--listen", "127.0.0.1:0", "--trusted-proxy", "127.0.0.1", ...options];
    const server = spawn(BINARY, line, { stdio: ["ignore", "pipe", "inherit"] });
    const output = await outputUntil(server, /serving at/);
    return new Store(server, folder, /http:\S+/.exec(output)?.[0] ?? "", /password (\S+)/.exec(output)?.[1] ?? "", options.includes("--demo"));
  }

  /** Thirty films by six directors, and nothing else. */
  static async serveOwn(): Promise<Store> {
    const store = await Store.serve();
    const film = (_: unknown, n: number) => `h${n},Harbour ${n},${1970 + n},Drama,Director ${n % 6},3,https://films.example/${n}\n`;
    const file = join(store.folder, "films.csv");
    writeFileSync(file, `id,title,year,genres,director,price,watch_url\n${Array.from({ length: 30 }, film).join("")}`);
    store.run("import", file);
    store.run("user", "add", "keeper", "--admin");
    return store;
  }

  run(...line: string[]): void {
    execFileSync(BINARY, [...line, "--data", this.folder], { input: PASSWORD, stdio: "pipe" });
  }

  /** Gives a new account the $50 that the demo welcomes it with. */
  async fund(username: string): Promise<void> {
    if (this.isDemo) return;
    const post = async (path: string, body: object, token = "") => {
      const headers = { "content-type": "application/json", authorization: `Bearer ${token}`, "x-forwarded-for": `198.51.100.${++this.grants}` };
      const reply = await fetch(`${this.url}/api/v1${path}`, { method: "POST", headers, body: JSON.stringify(body) });
      if (!reply.ok) throw new Error(await reply.text());
      return (await reply.json()) as { access_token: string };
    };
    const { access_token } = await post("/auth/token", { username: "keeper", password: PASSWORD });
    await post(`/admin/accounts/${username}/credit`, { cents: 5000 }, access_token);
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
