import { element } from "./dom";

const KEY_PERCENT = 2;
const LEAST_PERCENT = 12;

/** A handle between the two halves of its parent. It sets that parent's `--split`, by pointer or arrow keys. */
export function splitter(orientation: "vertical" | "horizontal", label: string, percent: number): HTMLElement {
  const handle = element("div", { className: "splitter", role: "separator", tabIndex: 0, ariaLabel: label });
  handle.ariaOrientation = orientation;
  handle.ariaValueNow = String(percent);
  const move = (to: number): void => {
    percent = Math.min(Math.max(to, LEAST_PERCENT), 100 - LEAST_PERCENT);
    handle.ariaValueNow = percent.toFixed();
    handle.parentElement?.style.setProperty("--split", `${percent}%`);
  };
  handle.onpointerdown = (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  };
  handle.onpointermove = ({ pointerId, clientX, clientY }) => {
    const box = handle.parentElement?.getBoundingClientRect();
    if (!box || !handle.hasPointerCapture(pointerId)) return;
    move(100 * (orientation === "vertical" ? (clientX - box.x) / box.width : (clientY - box.y) / box.height));
  };
  handle.onkeydown = ({ key }) => {
    if (key.startsWith("Arrow")) move(percent + (/Left|Up/.test(key) ? -KEY_PERCENT : KEY_PERCENT));
  };
  return handle;
}
