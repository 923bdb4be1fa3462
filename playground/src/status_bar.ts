import type { Compiled } from "./compiler/job";
import { count, div, element, fill, iconButton, span } from "./dom";
import { copy } from "./outward";

/** How the latest compilation went, and the command that does the same. */
export class StatusBar {
  readonly #status = element(
    "output",
    { className: "status", ariaLabel: "Status", ariaLive: "off" },
    "Loading the compiler…",
  );
  readonly #command = element("code", { ariaLabel: "Command line", tabIndex: 0 });
  #isWarm = false;
  readonly element = element(
    "footer",
    {},
    this.#status,
    div(
      "command",
      this.#command,
      iconButton("copy", "Copy the command line", () => void copy(this.#command.textContent, "the command line")),
    ),
  );

  show({ ok, diagnostics, passes, milliseconds }: Compiled, command: string): void {
    const strong = (text: string | number = "") => element("b", {}, text.toLocaleString("en"));
    const time = span(
      "",
      this.#isWarm ? "Compiled in " : "Started and compiled in ",
      strong(`${milliseconds.toFixed(1)} ms`),
    );
    const sizes = span(
      "",
      strong(passes[0]?.instructions),
      " → ",
      strong(passes.at(-1)?.instructions),
      " instructions",
    );
    fill(this.#status, ok ? [time, sizes] : [count(diagnostics.filter(({ isError }) => isError).length, "error")]);
    this.#status.dataset.state = ok ? "good" : "wrong";
    this.#command.textContent = command;
    this.#isWarm = true;
  }

  fail(message: string): void {
    this.#status.textContent = message;
    this.#status.dataset.state = "wrong";
  }
}
