import { createRequire } from "node:module";
import type { Ajv, ErrorObject, ValidateFunction } from "ajv";
import { type Static, type TObject, type TProperties, type TSchema, Type } from "typebox";

export type Checked<T> = { value: T } | { fault: string };

let ajv: Ajv | undefined;

/** The schema of an object that has no properties but these. */
export function closed<Properties extends TProperties>(properties: Properties): TObject<Properties> {
  return Type.Object(properties, { additionalProperties: false });
}

/** Makes a function that checks a value against a schema, and gives it the schema's type. ajv loads on first use. */
export function checker<Schema extends TSchema>(schema: Schema): (value: unknown) => Checked<Static<Schema>> {
  let validate: ValidateFunction<Static<Schema>> | undefined;
  return (value) => {
    ajv ??= new (createRequire(import.meta.url)("ajv") as typeof import("ajv")).Ajv({
      allowUnionTypes: true,
      discriminator: true,
      // The schemas are sage's own, and checking them takes longer than checking a thousand cases.
      validateSchema: false,
      code: { optimize: false },
    });
    validate ??= ajv.compile<Static<Schema>>(schema);
    return validate(value) ? { value } : { fault: (validate.errors ?? []).map(describeFault).join("; ") };
  };
}

function describeFault({ instancePath, message, params }: ErrorObject): string {
  const field = instancePath
    .slice(1)
    .replace(/\/(\d+)/g, "[$1]")
    .replaceAll("/", ".");
  const detail: string | undefined =
    params.allowedValues?.join(", ") ?? params.allowedValue ?? params.additionalProperty;
  return `${field ? `"${field}"` : "the record"} ${message}${detail === undefined ? "" : ` (${detail})`}`;
}
