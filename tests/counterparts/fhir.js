// Reads a list of bundles, and prints each one's faults by the R4 schema and by Medplum.
import process from "node:process";
import { json } from "node:stream/consumers";

import { indexStructureDefinitionBundle, validateResource } from "@medplum/core";
import { readJson } from "@medplum/definitions";
import Ajv from "ajv";

for (const part of ["types", "resources"]) {
  indexStructureDefinitionBundle(readJson(`fhir/r4/profiles-${part}.json`));
}
const { definitions } = readJson("fhir/r4/fhir.schema.json");
// Each entry is checked as its own type, which is quicker and names the fault.
definitions.ResourceList = definitions.Resource = { type: "object" };
const schema = new Ajv({ strict: false, unicodeRegExp: false, inlineRefs: false });
schema.addSchema({ definitions }, "r4");

function faults(resource) {
  const isValid = schema.validate(`r4#/definitions/${resource.resourceType}`, resource);
  const found = isValid ? [] : [`schema: ${schema.errorsText()}`];
  try {
    validateResource(resource);
  } catch (error) {
    found.push(`medplum: ${error.message}`);
  }
  return found;
}

const bundles = await json(process.stdin);
const resources = (bundle) => [bundle, ...bundle.entry.map((entry) => entry.resource)];
process.stdout.write(JSON.stringify(bundles.map((bundle) => resources(bundle).flatMap(faults))));
