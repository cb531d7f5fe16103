// Writes the JSON Schemas that editors use, from the schemas that the code validates with.
import { writeFileSync } from 'node:fs';
import { jsonSchemas } from '../dist/config/json-schemas.js';

for (const [name, schema] of Object.entries(jsonSchemas())) {
  writeFileSync(new URL(`../schemas/${name}.json`, import.meta.url), `${JSON.stringify(schema, null, 2)}\n`);
}
