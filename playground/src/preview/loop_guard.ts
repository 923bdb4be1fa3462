// Typing `t += 0.125` goes by way of `t += 0.`, and a loop that never ends takes the GPU away from the whole browser.
// So the preview gives each pixel a budget of turns, and leaves out a pixel that has spent it.

const MOST_TURNS = 30_000;

/** sheen prints the head of each loop on one line, with its brace. */
export function withLoopGuard(fragment: string): string {
  const loopHead = /^ +(for|while) \(.*\) \{$/gm;
  if (fragment.search(loopHead) < 0) return fragment;
  const guarded = fragment
    .replace("precision highp int;", `$& int sheen_turns = ${MOST_TURNS};`)
    .replace(loopHead, "$& if (--sheen_turns < 0) break;")
    .replace(/^void main\(\)/m, "void sheen_main()");
  return `${guarded}void main() { sheen_main(); if (sheen_turns < 0) discard; }\n`;
}
