// It is sent the module, which it answers with the targets, and then jobs.

import { Sheen } from "../../module/sheen";
import { compile } from "./compile";
import { failure, type Job } from "./job";

onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  const sheen = new Sheen(module);
  postMessage(sheen.targets);
  onmessage = ({ data: job }: MessageEvent<Job>) => {
    try {
      postMessage(compile(sheen, job));
    } catch (error) {
      postMessage(failure(`this shader is too deep or too large for a browser (${String(error)})`));
    }
  };
};
