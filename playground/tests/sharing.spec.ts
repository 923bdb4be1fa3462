import { assemble } from "./node";
import { expect, fragment, linkOf, Playground, test } from "./playground";

test("a link gives another browser the same workspace", async ({ browser, page, playground }) => {
  await playground.write(
    fragment("colour = vec4(tint, 1); // naïve ✓", "layout(binding = 0) uniform Look { vec3 tint; };"),
  );
  await page.getByLabel("tint", { exact: true }).fill("#336699");
  await playground.choose(playground.first, "SPIR-V");
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByText("Copied the link.")).toBeVisible();

  const other = new Playground(await browser.newPage());
  await other.start(await playground.clipboard());
  await expect(other.source).toContainText("naïve ✓");
  await expect(other.first).toContainText("OpCapability Shader");
  await other.expectPixel([0x33, 0x66, 0x99]);
  await other.page.close();
});

test("a draft survives a reload, an example and a link", async ({ page, playground }) => {
  const link = page.url();
  await playground.write(fragment("colour = vec4(0.125);"));
  await expect(playground.first).toContainText("0.125");
  await page.reload();
  await expect(playground.first).toContainText("0.125");

  await page.getByLabel("Examples").selectOption("clouds.frag");
  await playground.write("// another draft");
  await expect(playground.problems).not.toBeEmpty();
  await page.goto(link);
  await expect(playground.source).toContainText("// blank");
  await page.getByLabel("Drafts").selectOption({ index: 2 });
  await expect(playground.source).toContainText("0.125");
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByLabel("Drafts").selectOption("delete");
  await expect(page.getByLabel("Drafts").locator("option:not([hidden])")).toHaveText([/^clouds.frag/]);
});

test("two tabs do not overwrite each other's work", async ({ context, page, playground }) => {
  await playground.write(fragment("colour = vec4(0.125);"));
  await expect(playground.first).toContainText("0.125");
  const other = new Playground(await context.newPage());
  await other.start(".");
  await other.write(fragment("colour = vec4(0.375);"));
  await expect(other.first).toContainText("0.375");
  await playground.write(fragment("colour = vec4(0.625);"));
  await expect(playground.first).toContainText("0.625");
  await Promise.all([page.reload(), other.page.reload()]);
  await expect(playground.first).toContainText("0.625");
  await expect(other.first).toContainText("0.375");
});

test("a bad link is refused, and the draft stays", async ({ page, playground }) => {
  await playground.write("// mine");
  for (const [link, reason] of [
    [linkOf("{}").slice(0, -3), "damaged"],
    [linkOf(" ".repeat(5 << 20)), "limit of 4 MiB"],
    [linkOf('{"main": 1}'), "damaged"],
  ] as const) {
    await page.goto(link);
    await expect(page.getByText("The link was not opened")).toContainText(reason);
    await expect(playground.source).toHaveText("// mine");
  }
});

test("names are only ever text", async ({ page, playground }) => {
  const name = "<img src=x onerror=alert(1)>";
  const module = assemble(`OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Fragment %main "main" %out
    OpExecutionMode %main OriginUpperLeft OpName %out "${name}" OpName %level "${name}"
    OpDecorate %out Location 0 OpDecorate %level SpecId 0
    %void = OpTypeVoid %function = OpTypeFunction %void %float = OpTypeFloat 32 %pointer = OpTypePointer Output %float
    %level = OpSpecConstant %float 1 %out = OpVariable %pointer Output
    %main = OpFunction %void None %function %entry = OpLabel OpStore %out %level OpReturn OpFunctionEnd`);
  await playground.choose(playground.first, "Reflection");
  await playground.drop({ [`'${name}.spv`]: module });
  await expect(playground.first.getByRole("cell", { name })).toHaveCount(2);
  await expect(page.getByRole("slider", { name })).toBeVisible();
  await expect(page.getByLabel("Command line", { exact: true })).toContainText(`sheen ''\\''${name}.spv' -t`);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});
