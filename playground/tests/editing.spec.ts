import { runNative } from "./node";
import { expect, fragment, test } from "./playground";

test("the output follows each keystroke", async ({ page, playground }) => {
  await playground.write(fragment("colour = vec4(0.25"));
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("End");
  await page.keyboard.type(" * 3.0);");
  await expect(playground.first).toContainText("0.75f");
  await expect(playground.second).toContainText("float4(0.75)");
  await expect(playground.status).toHaveText(/in [\d.]+ ms.*\d+ → \d+ instructions/);
});

test("an error is underlined, and the last good output stays", async ({ playground }) => {
  await playground.write(fragment("colour = vec4(0.125);"));
  await expect(playground.first).toContainText("0.125");
  await playground.write(fragment("colour = vec4(nowhere);"));
  await expect(playground.problems).toContainText("a.frag:5'nowhere' : undeclared identifier");
  await expect(playground.source.locator(".cm-lintRange-error")).toHaveText("nowhere");
  await expect(playground.first).toContainText("0.125");
  await playground.write(fragment("colour = vec4(0.375);"));
  await expect(playground.first).toContainText("0.375");
  await expect(playground.problems).toBeEmpty();
});

test("HLSL is compiled with the flags given, which the command line repeats", async ({ page, playground }) => {
  await page.getByLabel("Language").selectOption("hlsl");
  await playground.write("float4 shade() : SV_Target { return LEVEL; }");
  await expect(playground.problems).toContainText("LEVEL");
  await page.getByLabel("Flags").fill(`-e shade "-DLEVEL=1.0 / 8"`);
  await expect(playground.second).toContainText("float4(0.125)");
  await page.getByLabel("Copy the command line").click();
  expect(await playground.clipboard()).toBe("sheen a.frag.hlsl -t hlsl,msl -e shade '-DLEVEL=1.0 / 8' -o out/");
});

test("a shader that is pasted over the old one sets the language and stage", async ({ page, playground }) => {
  const hlsl = "RWBuffer<float> data; [numthreads(8, 1, 1)] void main() { data[0] = 0.125; }";
  await page.evaluate((text) => navigator.clipboard.writeText(text), hlsl);
  await playground.source.press("ControlOrMeta+a");
  await playground.source.press("ControlOrMeta+v");
  await expect(playground.second).toContainText("kernel void");
  await expect(page.getByLabel("Stage")).toHaveValue("comp");
  await expect(page.getByRole("button", { name: "shader.comp.hlsl" })).toBeVisible();
});

test("a dropped module is compiled, and a file that is none loses nothing", async ({ page, playground }) => {
  await playground.drop({ "junk.spv": "not SPIR-V" });
  await expect(page.getByText("junk.spv does not start with SPIR-V's magic number")).toBeVisible();
  await expect(playground.source).toContainText("// blank");
  await playground.drop({ "bloom.spv": runNative("bloom.comp", "-o", "-") });
  await expect(playground.source).toContainText("OpEntryPoint GLCompute");
  await expect(playground.first).toContainText("groupshared");
  await expect(page.getByRole("region", { name: "Preview" })).toBeHidden();
});

test("UTF-16 is read, and a missing include can be dropped in", async ({ playground }) => {
  const source = fragment("colour = vec4(GAIN);", '#include "../lib/gain.glsl"').replaceAll("\n", "\r\n");
  await playground.drop({ "a.frag": Buffer.from(`\ufeff${source}`, "utf16le") });
  await expect(playground.problems).toContainText("gain.glsl");
  await playground.drop({ "gain.glsl": "#define GAIN 0.625\n" });
  await expect(playground.first).toContainText("0.625");
});

for (const [fate, fault, message] of [
  ["hangs", "for (;;);", "was stopped"],
  ["dies", "throw new Error();", "stopped unexpectedly"],
]) {
  test(`a worker that ${fate} is replaced`, async ({ page, playground }) => {
    await page.clock.install();
    await page.workers()[0]?.evaluate(`onmessage = () => { ${fault} }; 0`);
    await playground.write(fragment("colour = vec4(0.125);"));
    if (fate === "hangs") await page.clock.fastForward("01:00");
    await expect(playground.problems).toContainText(message ?? "");
    await playground.write(fragment("colour = vec4(0.375);"));
    await expect(playground.first).toContainText("0.375");
  });
}

test("the keyboard gets into the editor and out again", async ({ page, playground }) => {
  await page.getByLabel("Flags").focus();
  await page.keyboard.press("Tab");
  await expect(playground.source).toBeFocused();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("separator").first()).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await expect(page.locator("main")).toHaveCSS("--split", "39%");
});

test("a narrow screen needs no scrolling sideways, and the theme is remembered", async ({ page }) => {
  await page.goto(".");
  await page.setViewportSize({ width: 360, height: 700 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page.getByLabel("Switch between light and dark").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(11, 12, 17)");
});
