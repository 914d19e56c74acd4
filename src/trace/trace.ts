export type { Call, ContextMessage, Handoff, Pointer, Trace, Turn } from "./schema.ts";

export const TRACE_VERSION = 1;
