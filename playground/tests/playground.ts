// The page as a user works it.

import { deflateSync } from "node:zlib";

import { test as base, expect, type Locator, type Page } from "@playwright/test";

import { newWorkspace, serialise } from "../src/workspace/workspace";

export { expect };

export const linkOf = (text: string) => `#1.${deflateSync(text).toString("base64url")}`;

export function fragment(body: string, declarations = "") {
  return `#version 450\n${declarations}\nlayout(location = 0) out vec4 colour;\nvoid main() {\n${body}\n}\n`;
}

export class Playground {
  readonly source: Locator;
  readonly status: Locator;
  readonly problems: Locator;
  readonly first: Locator;
  readonly second: Locator;

  constructor(readonly page: Page) {
    this.source = page.getByRole("textbox", { name: "Source" });
    this.status = page.getByLabel("Status");
    this.problems = page.getByRole("list", { name: "Problems" });
    this.first = page.getByRole("region", { name: "First output" });
    this.second = page.getByRole("region", { name: "Second output" });
  }

  async start(address: string) {
    await this.page.goto(address);
    await expect(this.status).toContainText("instructions");
  }

  async write(text: string) {
    await this.source.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async choose(pane: Locator, view: string) {
    await pane.getByRole("button", { name: view, exact: true }).click();
  }

  async drop(files: Record<string, Uint8Array | string>) {
    const listed = Object.entries(files).map(([name, data]) => [name, [...Buffer.from(data)]] as const);
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of files) transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    }, listed);
    await this.source.dispatchEvent("drop", { dataTransfer });
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** What the screen shows at a place in the preview, given in parts from its top left. */
  async pixel(x = 0.5, y = 0.5) {
    const box = await this.page.locator("canvas").boundingBox();
    if (!box) return undefined;
    const clip = { x: box.x + x * box.width, y: box.y + y * box.height, width: 1, height: 1 };
    return this.page.evaluate(
      async (bytes) => {
        const context = new OffscreenCanvas(1, 1).getContext("2d");
        context?.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
        return [...(context?.getImageData(0, 0, 1, 1).data.slice(0, 3) ?? [])];
      },
      [...(await this.page.screenshot({ clip }))],
    );
  }

  async expectPixel(colour: number[], x?: number, y?: number) {
    await expect.poll(() => this.pixel(x, y)).toEqual(colour);
  }
}

/** A test also fails if the page throws, or asks for anything from another host. */
export const test = base.extend<{ playground: Playground }>({
  playground: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error.stack)));
    page.on("request", (request) => request.url().includes("//localhost:") || faults.push(request.url()));
    const playground = new Playground(page);
    await playground.start(linkOf(serialise(newWorkspace({ name: "a.frag", text: fragment("// blank") }))));
    await use(playground);
    expect(faults).toEqual([]);
  },
});
