import type { AnalysisRequest, RulePage } from "../../pkg/index.ts";
import type { Call, Methods, Outcome, Reply } from "./worker.ts";

/** Many times what the largest input takes. */
const LONGEST_CHECK_SECONDS = 30;

/** The page's side of the worker. */
export class Checker {
  isLoaded = false;
  #worker = this.#spawn();
  readonly #awaited = new Map<number, (reply: Reply) => void>();
  #calls = 0;
  /** Why the worker will never answer. */
  #failure: string | undefined;
  #running: Promise<unknown> = Promise.resolve();
  #latest: AnalysisRequest | undefined;

  /** Resolves to the rules' pages, which are the first thing asked of the module. */
  async load(): Promise<RulePage[]> {
    const rules = await this.call("rules");
    this.isLoaded = true;
    return rules;
  }

  call<Name extends keyof Methods>(
    method: Name,
    ...parameters: Parameters<Methods[Name]>
  ): Promise<ReturnType<Methods[Name]>> {
    if (this.#failure) return Promise.reject(new Error(this.#failure));
    const id = this.#calls++;
    return new Promise((resolve, reject) => {
      this.#awaited.set(id, (reply) => {
        this.#awaited.delete(id);
        if ("error" in reply) reject(new Error(reply.error));
        else resolve(reply.result as ReturnType<Methods[Name]>);
      });
      this.#worker.postMessage({ id, method, parameters } satisfies Call);
    });
  }

  /** One request runs at a time. One that a later request overtakes gives `undefined`. */
  async checkLatest(request: AnalysisRequest): Promise<Outcome | undefined> {
    this.#latest = request;
    await this.#running;
    if (this.#latest !== request) return undefined;
    const outcome = this.call("check", request);
    const limit = setTimeout(() => this.#restart(), LONGEST_CHECK_SECONDS * 1000);
    this.#running = outcome.catch(() => {}).then(() => clearTimeout(limit));
    await this.#running;
    return this.#latest === request ? outcome : undefined;
  }

  #spawn(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => this.#awaited.get(reply.id)?.(reply);
    worker.onerror = (event) => {
      this.#failure = event.message || "The worker's script did not load.";
      this.#failAll(this.#failure);
    };
    return worker;
  }

  /** A worker that hangs would hold up every later check. */
  #restart(): void {
    this.#worker.terminate();
    this.#worker = this.#spawn();
    this.#failAll(`The checker gave no answer in ${LONGEST_CHECK_SECONDS} seconds.`);
  }

  #failAll(error: string): void {
    for (const [id, settle] of this.#awaited) settle({ id, error });
  }
}
