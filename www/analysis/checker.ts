import type { AnalysisRequest } from "../../pkg/index.ts";
import type { Call, Methods, Outcome, Reply } from "./worker.ts";

/** The page's side of the worker. */
export class Checker {
  readonly #worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  readonly #awaited = new Map<number, (reply: Reply) => void>();
  #calls = 0;
  /** Why the worker will never answer. */
  #failure: string | undefined;
  #running: Promise<unknown> = Promise.resolve();
  #latest: AnalysisRequest | undefined;

  constructor() {
    this.#worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => this.#awaited.get(reply.id)?.(reply);
    this.#worker.onerror = (event) => {
      const error = event.message || "The worker's script did not load.";
      this.#failure = error;
      for (const [id, settle] of this.#awaited) settle({ id, error });
    };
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
    this.#running = outcome.catch(() => {});
    await this.#running;
    return this.#latest === request ? outcome : undefined;
  }
}
