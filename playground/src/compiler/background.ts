import type { Target } from "../../module/sheen";
import { type Compiled, failure, type Job } from "./job";

const PATIENCE_SECONDS = 15;

interface Request {
  job: Job;
  deliver: (result: Compiled) => void;
}

/** Compiles in a worker, and replaces it if it hangs or dies. Of the jobs that come while it is busy, the last counts. */
export class BackgroundCompiler {
  readonly targets: Promise<Target[]>;
  readonly #module: WebAssembly.Module;
  #worker: Worker | undefined;
  #waiting: Request | undefined;
  #isBusy = true;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
    this.targets = this.#start().finally(() => void this.#work());
  }

  submit(job: Job, deliver: Request["deliver"]): void {
    this.#waiting = { job, deliver };
    if (!this.#isBusy) void this.#work();
  }

  #start(): Promise<Target[]> {
    this.#worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    return this.#ask(this.#worker, this.#module);
  }

  async #ask<Answer>(worker: Worker, message: unknown): Promise<Answer> {
    let timer: number | undefined;
    try {
      return await new Promise<Answer>((resolve, reject) => {
        worker.onmessage = ({ data }: MessageEvent<Answer>) => resolve(data);
        worker.onerror = () => reject(new Error("the compiler stopped unexpectedly"));
        const late = new Error(`compiling took more than ${PATIENCE_SECONDS} seconds, and was stopped`);
        timer = window.setTimeout(reject, 1000 * PATIENCE_SECONDS, late);
        worker.postMessage(message);
      });
    } catch (error) {
      worker.terminate();
      this.#worker = undefined;
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  async #run(job: Job): Promise<Compiled> {
    try {
      while (!this.#worker) await this.#start();
      return await this.#ask(this.#worker, job);
    } catch (error) {
      return failure((error as Error).message);
    }
  }

  async #work(): Promise<void> {
    this.#isBusy = true;
    for (let request; (request = this.#waiting);) {
      this.#waiting = undefined;
      // A fault in showing one result must not stop the next.
      await this.#run(request.job).then(request.deliver).catch(reportError);
    }
    this.#isBusy = false;
  }
}
