/** Apart from the loader, so that naming the file does not load the schemas. */
export const CONFIG_FILE = '.github/pinledger.yml';
