// The canvas: its clock, its pointer, and when it is drawn.

import type { Reflection } from "../../module/reflection";
import { element } from "../dom";
import { automaticOf, type Field, type Moment } from "./fields";
import { Program } from "./program";
import { Textures } from "./textures";

// Without a GPU a frame can take seconds, and typing would wait for it. The picture gets coarser instead.
const SLOW_SECONDS = 0.1;
const FAST_SECONDS = 0.025;
const LEAST_DETAIL = 0.2;
const KEY_STEP = 0.02;
const SHADER_EXTENSIONS = /shader_.*interpolation|sample_variables|clip_cull|conservative_depth|blend_func/;

export interface ScreenEvents {
  /** For a field that is not automatic. */
  valueOf(field: Field): number[];
  tick(time: number): void;
  lose(): void;
}

export class Screen {
  readonly canvas = element("canvas", {
    tabIndex: 0,
    ariaLabel: "Preview. Drag or use the arrow keys to move the mouse.",
  });
  readonly #gl = this.canvas.getContext("webgl2", { alpha: false, depth: false, preserveDrawingBuffer: true });
  readonly #events: ScreenEvents;
  #textures: Textures | undefined;
  #program: Program | undefined;
  #automatic = new Map<Field, ReturnType<typeof automaticOf>>();
  #isTopDown = true;
  #isPlaying = false;
  #isScheduled = false;
  #lastFrameAt: number | undefined;
  #time = 0;
  #frame = 0;
  #detail = 1;
  /** As parts of the picture, from its top left: where it is, and where it was pressed. */
  #pointer: { at: [number, number]; from: [number, number]; isDown: boolean } | undefined;

  constructor(events: ScreenEvents) {
    this.#events = events;
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    this.#followPointer();
    this.canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // which asks for it back
      this.#program = this.#textures = undefined;
      events.lose();
    });
  }

  get moves(): boolean {
    return [...this.#automatic.values()].some((automatic) => automatic?.moves);
  }

  /** Gives the program's fields. If it throws, the last good program stays. */
  async run(fragment: string, reflection: Reflection, isTopDown: boolean): Promise<Field[]> {
    const gl = this.#gl;
    if (!gl) throw new Error("this browser has no WebGL 2");
    for (const name of gl.getSupportedExtensions() ?? []) if (SHADER_EXTENSIONS.test(name)) gl.getExtension(name);
    const program = await Program.create(gl, fragment, reflection);
    this.#program?.delete();
    this.#program = program;
    program.bind(reflection, (this.#textures ??= new Textures(gl)));
    this.#automatic = new Map(program.fields.map((field) => [field, automaticOf(field)]));
    this.#isTopDown = isTopDown;
    this.canvas.classList.toggle("top-down", isTopDown);
    this.redraw();
    return program.fields;
  }

  clear(): void {
    this.#program?.delete();
    this.#program = this.#pointer = undefined;
    this.#automatic.clear();
    this.#gl?.clear(this.#gl.COLOR_BUFFER_BIT);
    this.#detail = 1;
    this.restart();
  }

  play(isPlaying: boolean): void {
    this.#isPlaying = isPlaying;
    this.redraw();
  }

  restart(): void {
    this.#time = this.#frame = 0;
    this.redraw();
  }

  redraw(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    requestAnimationFrame((now) => {
      this.#isScheduled = false;
      this.#draw(now / 1000);
    });
  }

  #draw(now: number): void {
    const isRunning = this.#isPlaying && this.moves && this.#program !== undefined;
    // A tab in the background gets no frames.
    const delta = isRunning ? Math.min(now - (this.#lastFrameAt ?? now), 1) : 0;
    this.#lastFrameAt = isRunning ? now : undefined;
    if (!this.#program) return;
    if (delta > SLOW_SECONDS) this.#detail = Math.max(this.#detail * 0.85, LEAST_DETAIL);
    if (delta > 0 && delta < FAST_SECONDS) this.#detail = Math.min(this.#detail * 1.01, 1);
    this.#time += delta;

    const scale = devicePixelRatio * (isRunning ? this.#detail : 1);
    const pixels = (length: number) => Math.max(Math.round(length * scale), 1);
    const size: Moment["size"] = [pixels(this.canvas.clientWidth), pixels(this.canvas.clientHeight)];
    if (size[0] !== this.canvas.width || size[1] !== this.canvas.height) [this.canvas.width, this.canvas.height] = size;
    const moment = { time: this.#time, delta, frame: this.#frame, size, mouse: this.#mouse(size) };
    this.#program.draw((field) => {
      const value = this.#automatic.get(field)?.value(moment, field) ?? this.#events.valueOf(field);
      return Array.from({ length: field.rows * field.columns }, (_, at) => value[at] ?? 0);
    }, this.#isTopDown);
    this.#events.tick(this.#time);
    if (!isRunning) return;
    ++this.#frame;
    this.redraw();
  }

  #mouse([width, height]: Moment["size"]): number[] {
    if (!this.#pointer) return [0, 0, 0, 0];
    const inPixels = ([x, y]: [number, number]) => [x * width, (this.#isTopDown ? y : 1 - y) * height];
    const { at, from, isDown } = this.#pointer;
    return [...inPixels(at), ...inPixels(from).map((place) => (isDown ? place : -place))];
  }

  #followPointer(): void {
    const { canvas } = this;
    const follow = ({ clientX, clientY, buttons, type }: PointerEvent): void => {
      if (buttons === 0 && !this.#pointer?.isDown) return;
      const { left, top, width, height } = canvas.getBoundingClientRect();
      const at: [number, number] = [(clientX - left) / width, (clientY - top) / height];
      this.#pointer = { at, from: type === "pointerdown" ? at : (this.#pointer?.from ?? at), isDown: buttons !== 0 };
      this.redraw();
    };
    canvas.onpointerdown = canvas.onpointermove = canvas.onpointerup = follow;
    canvas.onkeydown = (event) => {
      if (!event.key.startsWith("Arrow")) return;
      event.preventDefault();
      const step = (less: string, more: string) => KEY_STEP * (Number(event.key === more) - Number(event.key === less));
      const [x, y] = this.#pointer?.at ?? [0.5, 0.5];
      const at: [number, number] = [x + step("ArrowLeft", "ArrowRight"), y + step("ArrowUp", "ArrowDown")];
      this.#pointer = { at, from: at, isDown: false };
      this.redraw();
    };
  }
}
