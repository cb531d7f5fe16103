import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { load } from 'js-yaml';
import { jsonSchemas } from '../../src/config/json-schemas.js';
import { packageFile } from '../../src/core/package.js';

const read = (path) => readFileSync(packageFile(path), 'utf8');

describe.each([
  ['config', '.github/pinledger.yml'],
  ['ledger', '.github/pinledger/lb-scheme.yml'],
])('the schema of the %s', (name, path) => {
  const schema = JSON.parse(read(`schemas/${name}.json`));

  test('is current (run `npm run schemas`)', () => {
    expect(schema).toEqual(jsonSchemas()[name]);
  });

  test('takes the example, and no unknown key', () => {
    const validate = new Ajv({ strict: false }).compile(schema);
    const example = load(read(`examples/aws-load-balancer-controller/${path}`));
    expect([validate(example), validate({ ...example, unknown: 1 })]).toEqual([true, false]);
  });
});
