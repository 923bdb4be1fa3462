import type { Compiled } from "../compiler/job";

/** One way of showing a shader that has loaded. */
export interface View {
  readonly body: HTMLElement;
  /** Its part of the pane's toolbar. */
  readonly tools: HTMLElement;
  /** `target` is that of an output which was not refused, if the view has one. */
  show(compiled: Compiled, target: string): Exported;
}

/** What the copy and download buttons give. */
export interface Exported {
  text: string;
  bytes?: Uint8Array<ArrayBuffer>;
  /** After the target's own extension, if there is a target. */
  suffix?: string;
}
