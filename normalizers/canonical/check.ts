import { checker } from "../../src/io/schema.ts";
import { traceFile } from "../../src/trace/schema.ts";

/** This has a file of its own so that TypeBox loads only when a canonical trace is read. */
export const checkTrace = checker(traceFile);
