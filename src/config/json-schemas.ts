import * as z from 'zod';
import { ledgerSchema } from '../ledger/schema.js';
import { configSchema } from './schema.js';

/** What schemas/ holds, for editors. */
export function jsonSchemas(): Record<'config' | 'ledger', object> {
  const target = 'draft-7';
  return {
    config: { title: 'pinledger configuration', ...z.toJSONSchema(configSchema, { target, io: 'input' }) },
    // The ledger is read with every scalar as text, so its input side would say nothing about numbers and booleans.
    ledger: { title: 'pinledger ledger', ...z.toJSONSchema(ledgerSchema, { target, io: 'output' }) },
  };
}
