import { setFlagsFromString } from "node:v8";

// From version 13, V8 reads its flags as it compiles each function, so none may be left until it is first called.
const PUT_BACK = [
  "wasm-dynamic-tiering",
  ...(Number.parseInt(process.versions.v8, 10) >= 13 ? ["wasm-lazy-compilation"] : []),
];

/** Keeps V8 from optimising the WebAssembly that `compile` compiles. Other modules are optimised as usual. */
export function unoptimised<T>(compile: () => T): T {
  for (const flag of ["wasm-tier-up", ...PUT_BACK]) setFlagsFromString(`--no-${flag}`);
  try {
    return compile();
  } finally {
    for (const flag of PUT_BACK) setFlagsFromString(`--${flag}`);
  }
}
