import { expect, fragment, test } from "./playground";

const RED = [255, 0, 0];
const GREEN = [0, 255, 0];

test("sliders and colour pickers reach the pixels", async ({ page, playground }) => {
  // Push constants in std430 are an array of words in ES, which only reflection can explain.
  const block = "layout(push_constant) uniform Look { float gains[2]; vec3 tint; } look;";
  await playground.write(fragment("colour = vec4(look.tint * look.gains[1], 1);", block));
  await page.getByLabel("look.gains[1]", { exact: true }).fill("1");
  await page.getByLabel("look.tint", { exact: true }).fill("#ff9933");
  await playground.expectPixel([255, 153, 51]);
  await page.getByLabel("look.gains[1], as a number").fill("0.3333");
  await playground.expectPixel([85, 51, 17]);
});

test("loose uniforms do too, and OpenGL's rows count upwards", async ({ page, playground }) => {
  await playground.write(`#version 330
    uniform vec2 resolution; uniform bool isSwapped; out vec4 colour;
    void main() { colour = (gl_FragCoord.y < 0.5 * resolution.y) != isSwapped ? vec4(1, 0, 0, 1) : vec4(0, 1, 0, 1); }`);
  await page.getByLabel("isSwapped").uncheck();
  await playground.expectPixel(RED, 0.5, 0.75);
  await page.getByLabel("isSwapped").check();
  await playground.expectPixel(GREEN, 0.5, 0.75);
});

test("Vulkan's rows count downwards, and a sampler reads the test texture", async ({ playground }) => {
  const inputs = "layout(location = 3) in vec2 uv; layout(binding = 5) uniform sampler2D image;";
  await playground.write(fragment("colour = uv.y < 0.5 ? vec4(1, 0, 0, 1) : texelFetch(image, ivec2(16), 0);", inputs));
  await playground.expectPixel(RED, 0.5, 0.25);
  await playground.expectPixel([255, 255, 255], 0.5, 0.75);
});

test("a mainImage runs as it is, with the mouse and the clock", async ({ page, playground }) => {
  await playground.write(`void mainImage(out vec4 o, vec2 p) {
    o = iTime > 0.2 ? vec4(0, 0, 1, 1) : distance(p, iMouse.xy) < 20.0 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
  }`);
  await playground.expectPixel(RED, 0.75, 0.25);
  const { width = 0, height = 0 } = (await page.locator("canvas").boundingBox()) ?? {};
  await page.locator("canvas").click({ position: { x: 0.75 * width, y: 0.25 * height } });
  await playground.expectPixel(GREEN, 0.75, 0.25);
  await page.getByLabel("Play").click();
  await playground.expectPixel([0, 0, 255]);

  await playground.write("void mainImage(out vec4 o, vec2 p) {\n  o = nowhere;\n}");
  await expect(playground.problems).toContainText("a.frag:2");
});

test("a pixel whose loop never ends is left out", async ({ playground }) => {
  const loop = "for (float t = 0.0; t < 1.0; t += gl_FragCoord.y < 24.0 ? 0.0 : 0.25) colour.r += 0.25;";
  await playground.write(fragment(`colour = vec4(0, 0, 0, 1);\n${loop}`));
  await playground.expectPixel(RED);
  expect((await playground.pixel(0.5, 0.05))?.[0]).toBeLessThan(20);
});

test("a shader that ES 300 cannot hold says why there is no picture", async ({ page, playground }) => {
  await playground.write(
    fragment("colour = textureGather(image, vec2(0));", "layout(binding = 0) uniform sampler2D image;"),
  );
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("a gather cannot be written in essl-300");
});

test("every example compiles, and those for fragments draw something", async ({ page, playground }) => {
  const names = await page.getByLabel("Examples").locator("option:not([hidden])").allTextContents();
  expect(names.length).toBeGreaterThan(10);
  for (const name of names) {
    await page.getByLabel("Examples").selectOption(name);
    await expect(page.getByLabel("Command line", { exact: true })).toContainText(
      name === "waves.frag" ? "shadertoy" : name,
    );
    await expect(playground.status).toContainText("instructions");
    await expect(playground.problems).toBeEmpty();
    if (!name.includes(".frag")) continue;
    await expect(page.locator(".picture .message"), name).toBeEmpty();
    await expect.poll(async () => Math.max(...((await playground.pixel(0.45, 0.4)) ?? [])), name).toBeGreaterThan(40);
  }
});
