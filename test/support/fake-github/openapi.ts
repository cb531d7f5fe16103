import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';

const require = createRequire(import.meta.url);
const description = JSON.parse(readFileSync(require.resolve('@octokit/openapi/generated/api.github.com.json'), 'utf8'));
const ajv = addFormats(new Ajv({ strict: false, logger: false }));
const validators = new Map();

/** What GitHub's OpenAPI description has against a request, in words. `route` is like `GET /app`. */
export function faultsOf(route, query, body) {
  const [method, path] = route.split(' ');
  const operation = description.paths[path]?.[method.toLowerCase()];
  if (!operation) return ['no such operation'];
  return [...queryFaults(operation, query), ...bodyFaults(route, operation, body)];
}

function queryFaults(operation, query) {
  const parameters = resolved(operation.parameters ?? []).filter((parameter) => parameter.in === 'query');
  return Object.entries(query).flatMap(([name, value]) => {
    const schema = parameters.find((parameter) => parameter.name === name)?.schema;
    if (!schema) return [`unknown parameter ${name}`];
    return schema.enum && !schema.enum.includes(value) ? [`${name} cannot be ${value}`] : [];
  });
}

function bodyFaults(route, operation, body) {
  const declared = operation.requestBody?.content['application/json']?.schema;
  if (!declared) return Object.keys(body).length > 0 ? ['takes no body'] : [];
  if (!validators.has(route)) {
    const schema = resolved(declared);
    validators.set(route, ajv.compile({ additionalProperties: !schema.properties, ...schema }));
  }
  const validate = validators.get(route);
  return validate(body) ? [] : [ajv.errorsText(validate.errors)];
}

function resolved(node) {
  if (Array.isArray(node)) return node.map(resolved);
  if (typeof node !== 'object' || node === null) return node;
  if (node.$ref) {
    const [, ...steps] = node.$ref.split('/');
    return resolved(steps.reduce((parent, step) => parent[step], description));
  }
  // OpenAPI 3.0 allows `nullable` without `type`, which Ajv refuses.
  const entries = Object.entries(node).filter(([key]) => key !== 'nullable' || node.type);
  return Object.fromEntries(entries.map(([key, value]) => [key, resolved(value)]));
}
