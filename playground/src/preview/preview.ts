// The strip above the panes: a fragment shader running, and the controls for its values.

import { type Compiled, PREVIEW_TARGET } from "../compiler/job";
import { div, element, fill, icon, iconButton, span } from "../dom";
import { reasonOf } from "../outward";
import { shadertoyFrame } from "../workspace/shadertoy";
import type { Workspace } from "../workspace/workspace";
import { constantControls, uniformControls } from "./controls";
import { type Field, guess } from "./fields";
import { Screen } from "./screen";

export interface PreviewEvents {
  changeConstant(): void;
  changeUniform(): void;
}

/** Vulkan and Direct3D count rows from the top. Source for OpenGL, which its version gives away, counts upwards. */
function isTopDown({ main, options }: Workspace): boolean {
  const isForOpenGl =
    /^\s*#\s*version\s+(1\d0|3[03]0|4[01]0)\b/m.test(main.text) || /--target-env.opengl/.test(options);
  return !isForOpenGl && !shadertoyFrame(main);
}

/** Fills a place only when what it is made from changes, so that a control outlives a drag. */
function cachedSlot(): { node: HTMLElement; show(key: unknown, make: () => HTMLElement[]): void } {
  const node = div("");
  let latest = "";
  return {
    node,
    show(key, make) {
      if (JSON.stringify(key) !== latest) fill(node, make());
      latest = JSON.stringify(key);
    },
  };
}

export class Preview {
  readonly element: HTMLElement;
  readonly #screen: Screen;
  readonly #events: PreviewEvents;
  readonly #message = element("p", { className: "message", role: "status" });
  readonly #clock = span("clock");
  readonly #transport: HTMLElement;
  readonly #constants = cachedSlot();
  readonly #uniforms = cachedSlot();
  #workspace!: Workspace;
  #wanted: Compiled | undefined;
  #running: string | undefined;
  #isLinking = false;

  constructor(events: PreviewEvents) {
    this.#events = events;
    this.#screen = new Screen({
      valueOf: (field) => this.#valueOf(field),
      tick: (time) => (this.#clock.textContent = `${time.toFixed(1)} s`),
      lose: () => {
        this.#running = undefined;
        this.#say("The browser stopped the preview, perhaps because the shader ran too long. Edit it to try again.");
      },
    });
    const restart = iconButton("restart", "Restart the clock", () => this.#screen.restart());
    this.#transport = div("transport", this.#playButton(), restart, this.#clock);
    const picture = div("picture", this.#screen.canvas, this.#transport, this.#message);
    const controls = div("controls", this.#constants.node, this.#uniforms.node);
    this.element = element("section", { className: "panel preview", ariaLabel: "Preview" }, picture, controls);
  }

  open(workspace: Workspace): void {
    this.#workspace = workspace;
    this.#wanted = this.#running = undefined;
    this.#screen.clear();
    this.#transport.hidden = true;
    this.#say("");
    for (const slot of [this.#constants, this.#uniforms]) slot.show(null, () => []);
  }

  show(compiled: Compiled): void {
    if (!compiled.ok) return;
    const { constants, stage } = compiled;
    const change = () => this.#events.changeConstant();
    this.#constants.show(constants, () => constantControls(constants, this.#workspace.constants, change));
    // A constant with a wrong value leaves the stage unknown.
    if (stage === undefined) return;
    this.element.hidden = stage !== "frag" && constants.length === 0;
    this.element.classList.toggle("without-picture", stage !== "frag");
    if (stage !== "frag") this.#uniforms.show(null, () => []);
    this.#wanted = stage === "frag" ? compiled : undefined;
    if (!this.#isLinking) void this.#catchUp();
  }

  async #catchUp(): Promise<void> {
    this.#isLinking = true;
    for (let compiled; (compiled = this.#wanted);) {
      this.#wanted = undefined;
      await this.#run(compiled).catch((error: unknown) => this.#say(`No preview: ${reasonOf(error)}`));
    }
    this.#isLinking = false;
  }

  async #run({ outputs }: Compiled): Promise<void> {
    const { text, reflection, diagnostics = [] } = outputs.get(PREVIEW_TARGET) ?? {};
    if (!text || !reflection) throw new Error(diagnostics.map(({ message }) => message).join("\n"));
    const workspace = this.#workspace;
    const colour = reflection.outputs?.find(({ location = 0, used }) => location === 0 && used);
    if (!colour || /^[iu]/.test(colour.type)) throw new Error("it writes no floats to location 0");
    const identity = JSON.stringify([text, reflection.inputs]);
    if (identity !== this.#running) {
      const fields = await this.#screen.run(text, reflection, isTopDown(workspace));
      if (workspace !== this.#workspace) {
        this.#screen.clear();
        return;
      }
      this.#running = identity;
      this.#transport.hidden = !this.#screen.moves;
      this.#uniforms.show(fields, () => this.#controlsFor(fields));
    }
    this.#say("");
  }

  #controlsFor(fields: readonly Field[]): HTMLElement[] {
    return uniformControls(
      fields,
      (field) => this.#valueOf(field),
      ({ path }, value) => {
        this.#workspace.uniforms.set(path, value);
        this.#screen.redraw();
        this.#events.changeUniform();
      },
    );
  }

  #valueOf(field: Field): number[] {
    const chosen = this.#workspace.uniforms.get(field.path);
    return chosen?.length === field.rows * field.columns ? chosen : guess(field);
  }

  #say(message: string): void {
    this.#message.textContent = message;
  }

  #playButton(): HTMLElement {
    let isPlaying = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const toggle = (): void => {
      isPlaying = !isPlaying;
      button.replaceChildren(icon(isPlaying ? "pause" : "play"));
      button.title = button.ariaLabel = isPlaying ? "Pause" : "Play";
      this.#screen.play(isPlaying);
    };
    const button = iconButton("play", "Play", toggle);
    toggle();
    return button;
  }
}
