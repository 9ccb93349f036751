// What a Node tool would otherwise do: js-yaml, then ajv with kOps's published schema.
import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { load } from "js-yaml";

export function readSchema(path) {
  const { versions } = load(readFileSync(path, "utf8")).spec;
  return versions.find(({ name }) => name === "v1alpha2").schema.openAPIV3Schema;
}

export function compile(schema) {
  const validate = new Ajv({ strict: false, allErrors: true, validateFormats: false }).compile(schema);
  return (text) => validate(load(text));
}
