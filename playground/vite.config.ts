import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  // The theme needs light-dark() as it is.
  build: {
    assetsInlineLimit: 0,
    outDir: "../build/playground",
    emptyOutDir: true,
    cssTarget: "chrome123",
    chunkSizeWarningLimit: 800,
  },
  worker: { format: "es" },
});
