import { HASH_COMMENT, type Language } from "./language.ts";

export const shell: Language = {
  name: "shell",
  grammars: { ".sh": "bash" },
  definitions: ["function_definition"],
  comments: [HASH_COMMENT],
};
