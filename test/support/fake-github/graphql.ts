import { readFileSync } from 'node:fs';
import { buildClientSchema, graphqlSync } from 'graphql';
import { Refusal, Violation } from './refusal.js';

let schema;

/** Read at first use, since most tests make no GraphQL request and the schema is large. */
function gitHubSchema() {
  // The package exports only an entry that builds the schema on import.
  const file = new URL('../../../node_modules/@octokit/graphql-schema/schema.json', import.meta.url);
  return (schema ??= buildClientSchema(JSON.parse(readFileSync(file, 'utf8'))));
}

/** Runs a request against GitHub's published schema. A resolver refuses by throwing an error that has a `type`. */
export function execute({ query, variables }, resolvers) {
  const request = { schema: gitHubSchema(), source: query, variableValues: variables, rootValue: resolvers };
  const { data, errors } = graphqlSync(request);
  const fault = errors?.find(({ originalError }) => !originalError?.type);
  if (fault) throw fault.originalError instanceof Refusal ? fault.originalError : new Violation(fault.message);
  return { data, errors: errors?.map(({ message, originalError }) => ({ type: originalError.type, message })) };
}
