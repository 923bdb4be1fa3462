// What leaves the page: notices, the clipboard and downloads.

import { element } from "./dom";

const NOTICE_MILLISECONDS = 5000;

export const noticeBoard = element("div", { className: "notices", role: "status" });

export function notify(message: string): void {
  const notice = element("p", {}, message);
  noticeBoard.replaceChildren(notice);
  setTimeout(() => notice.remove(), NOTICE_MILLISECONDS);
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export async function copy(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify(`Copied ${what}.`);
  } catch {
    notify(`The browser would not copy ${what}.`);
  }
}

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
