import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    maxWorkers: "100%",
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{system,full}/**"],
          testTimeout: 120_000,
          // As in the command, this spares each test file the seconds that V8 would spend on optimising Ruff.
          execArgv: ["--liftoff-only"],
        },
      },
      { test: { name: "system", include: ["test/system/**/*.test.ts"], testTimeout: 900_000, hookTimeout: 900_000 } },
      { test: { name: "full", include: ["test/full/**/*.test.ts"], testTimeout: 900_000, hookTimeout: 900_000 } },
    ],
  },
});
