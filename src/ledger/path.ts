/** Apart from the reader, so that naming the folder does not load the YAML parser. */
export const LEDGER_DIRECTORY = '.github/pinledger';
