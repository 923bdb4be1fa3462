import { readFileSync } from "node:fs";

import { runNative } from "./node";
import { expect, fragment, test } from "./playground";

test("each target's pane holds what the command line writes", async ({ page, playground }) => {
  const { first } = playground;
  await page.getByLabel("Examples").selectOption("clouds.frag");
  for (const [language, target, mark] of [
    ["GLSL", "glsl-vk", "#version 460"],
    ["GLSL", "essl-300", "#version 300 es"],
    ["HLSL", "hlsl-5.0", "ps_5_0"],
    ["MSL", "msl-3.1", "metal_stdlib"],
  ] as const) {
    await playground.choose(first, language);
    await first.getByLabel("Target").selectOption(target);
    await expect(first.locator(".detail")).toContainText(target);
    await expect(first).toContainText(mark);
    await first.getByLabel("Copy").click();
    expect(await playground.clipboard()).toBe(runNative("clouds.frag", "-t", target).toString());
  }

  await playground.choose(first, "SPIR-V");
  await expect(first).toContainText('OpEntryPoint Fragment %main "main"');
  const [download] = await Promise.all([page.waitForEvent("download"), first.getByLabel("Download").click()]);
  expect(download.suggestedFilename()).toBe("clouds.frag.spv");
  expect(readFileSync(await download.path())).toEqual(runNative("clouds.frag", "-o", "-"));
});

test("a target that refuses the shader says why, and the other goes on", async ({ playground }) => {
  await playground.write(fragment("colour = vec4(sqrt(double(gl_FragCoord.x) + 0.1lf));"));
  await expect(playground.second.getByRole("alert")).toContainText("MSL");
  await expect(playground.first).toContainText("double");
});

test("pointing at a line lights those made from it", async ({ page, playground }) => {
  await playground.choose(playground.second, "SPIR-V");
  await playground.write(
    fragment("float a = sin(gl_FragCoord.x);\nfloat b = cos(gl_FragCoord.y);\ncolour = vec4(a * a, b * b, 0, 1);"),
  );
  await expect(playground.first).toContainText("a * a");
  await playground.source.getByText("float b").hover();
  await expect(playground.first.locator(".lit")).toHaveText([/float b = cos/]);
  await expect(playground.second.locator(".lit").last()).toContainText("Cos");
  await playground.first.getByText("float a").hover();
  await expect(playground.source.locator(".lit")).toHaveText([/float a = sin/]);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await expect(playground.first.locator(".lit")).toHaveText([/a \* a/, /return/]);
});

test("reflection has the layout, and the slots of the chosen target", async ({ page, playground }) => {
  const { first } = playground;
  await page.getByLabel("Examples").selectOption("uber.frag");
  await playground.choose(first, "Reflection");
  const cells = (name: string) => first.getByRole("row", { name: new RegExp(`^${name} `) }).getByRole("cell");
  await expect(cells("lights")).toHaveText(["lights", "Light[8]", "48", "256", "32"]);
  await expect(cells("albedoMap").nth(3)).toHaveText("t 2 in 1");
  await first.getByLabel("Target").selectOption("msl");
  await expect(cells("albedoMap").nth(3)).toHaveText(/^texture \d+$/);
});

test("the passes can be stepped through, with what each changed", async ({ playground }) => {
  const { first } = playground;
  await playground.choose(first, "Passes");
  await playground.write(fragment("float a = gl_FragCoord.x;\ncolour = vec4(a);"));
  await expect(first).toContainText("%colour");
  await first.getByLabel("mem2reg", { exact: true }).first().click();
  await expect(first.locator(".detail")).toHaveText(/^mem2reg · \d+ → \d+ instructions$/);
  await expect(first.locator(".removed").first()).toContainText("= Variable");
  await expect(first.locator(".added").first()).toContainText("%a: f32 =");
  await first.getByLabel("Next pass").click();
  await expect(first.locator(".detail")).not.toContainText("mem2reg");
});

test("the region tree marks a temporary, and the use that forced it", async ({ playground }) => {
  const { first } = playground;
  await playground.choose(first, "Regions");
  await playground.write(
    fragment(
      "float x = gl_FragCoord.x, last;\nfor (;;) {\nlast = sin(x);\nif (last > 0.5) break;\nx += 1.0;\n}\ncolour = vec4(last);",
    ),
  );
  await expect(first.locator(".region.loop .row", { hasText: "temporary" })).toHaveText(/^%last: f32 = Sin/);
  await expect(first.locator(".region.function > .row", { hasText: "forces %last" })).toContainText("Store %colour");
  await expect(first.locator(".arrows .temporary")).toHaveCount(1);
});

test("fixing a specialisation constant folds the code", async ({ page, playground }) => {
  const { first } = playground;
  await playground.write(
    fragment("colour = SHINY ? sin(gl_FragCoord) : vec4(0.5);", "layout(constant_id = 3) const bool SHINY = true;"),
  );
  await expect(first).toContainText("SHINY");
  await page.getByRole("checkbox", { name: "SHINY" }).uncheck();
  await expect(first).not.toContainText("sin(");
  await expect(page.getByLabel("Command line", { exact: true })).toContainText("--spec=SHINY=false");
  await page.getByLabel("Fix SHINY").click();
  await expect(first).toContainText("sin(");
});
