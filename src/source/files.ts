/** The Go source of one repository or module. Reads are synchronous so that the analysis can parse on demand. */
export interface SourceFiles {
  /** Equal ids mean equal files: a commit, or `module@version`. A working directory has none. */
  readonly id: string | undefined;
  /** Every non-test `.go` file (vendored ones too), go.mod, go.sum, go.work and vendor/modules.txt. */
  readonly paths: readonly string[];
  read(path: string): Buffer;
  /** Names a file's content without reading it, so that work on an unchanged file can be reused between commits. */
  fingerprint(path: string): string | undefined;
}

export interface Revision {
  ref: string;
  commit: string;
}

export interface ModuleVersion {
  path: string;
  version: string;
  /** The `h1:` hash from go.sum. */
  sum: string | undefined;
}
