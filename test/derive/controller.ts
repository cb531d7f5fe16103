import { checkLogic } from '../../src/decision/checker.js';
import { diff, logics } from '../../src/derive/derive.js';
import { testHost } from '../support/scratch.js';

export const host = testHost({ env: { GOPROXY: 'off' } });

const API = `package api
type ObjectMeta struct {
	Name string \`json:"name"\`
	Namespace string \`json:"namespace"\`
	Labels map[string]string \`json:"labels"\`
	Annotations map[string]string \`json:"annotations"\`
}
type Port struct { Number int \`json:"port"\`; Protocol string \`json:"protocol"\` }
type Spec struct { Type string \`json:"type"\`; Class *string \`json:"className"\`; Ports []Port \`json:"ports"\` }
type Service struct { ObjectMeta \`json:"metadata"\`; Spec Spec \`json:"spec"\` }
type Namespace struct { ObjectMeta \`json:"metadata"\` }
`;

const IMPORTS = `import (
	"cmp"; "context"; "encoding/json"; "errors"; "flag"; "fmt"; "log"; "maps"; "os"; "reflect"; "regexp"; "slices"; "sort"
	"strconv"; "strings"; "sync"; "sync/atomic"; "time"
	"dario.cat/mergo"
	"example.com/c/api"
	"example.org/outside"
	"github.com/alecthomas/kingpin/v2"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/urfave/cli/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/component-base/featuregate"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
)`;

export function sourceOf(files, id = undefined) {
  return { id, paths: Object.keys(files), read: (path) => Buffer.from(files[path]), fingerprint: () => undefined };
}

/** A module whose main.go holds `code`, with the usual imports and a package of API types. */
export function controller(code, files = {}) {
  const main = `package main\n${IMPORTS}\n${code}\n`;
  return sourceOf({ 'go.mod': 'module example.com/c\n', 'api/api.go': API, 'main.go': main, ...files });
}

/** Wraps statements in the function that most tests derive. */
export function deciding(body, rest = '') {
  return `func decide(svc *api.Service) string {\n${body}\n}\n${rest}`;
}

function entryOf(code) {
  const receiver = /func \(\w+ \*?(\w+)\) decide\(/.exec(code)?.[1];
  return receiver ? `.:${receiver}.decide` : '.:decide';
}

/** Each symbol as `id=default[values]`, strongest first. */
export function briefly(symbols) {
  return symbols.map(
    (symbol) =>
      `${symbol.id}${symbol.default === undefined ? '' : `=${symbol.default}`}${symbol.values ? `[${symbol.values}]` : ''}`,
  );
}

/** Derives the entry of a source, and holds its terms to the checker. */
async function checked(source, entry, options = {}) {
  const [derived] = await logics(host, source, [entry], options);
  expect(derived.variants.flatMap(checkLogic)).toEqual([]);
  return derived;
}

export function derived(code, files = {}, options = {}) {
  return checked(controller(code, files), entryOf(code), options);
}

export async function inputsOf(code, files = {}, options = {}) {
  return briefly((await derived(code, files, options)).decision.symbols);
}

export async function differenceOf(before, after) {
  for (const code of [before, after]) await derived(code);
  const entry = { before: entryOf(before), after: entryOf(after) };
  const [{ added, removed, changed, logic }] = await diff(host, controller(before), controller(after), [entry]);
  return { added, removed, changed, logic };
}

/** Compares the code with the first of each `«before|after»` to the code with the second. `¦` parts code that has `|`. */
export async function wholeDifference(code, files = {}) {
  const [before, after] = ['$1', '$2'].map((side) => {
    const chosen = (text) => text.replace(/«([^¦»]*)¦([^»]*)»/g, side).replace(/«([^|»]*)\|([^»]*)»/g, side);
    return controller(
      chosen(code),
      Object.fromEntries(Object.entries(files).map(([path, text]) => [path, chosen(text)])),
    );
  });
  const entry = entryOf(code);
  // Code that does not parse counts as changed, whatever the edit.
  for (const source of [before, after])
    expect(JSON.stringify((await checked(source, entry)).decision)).not.toContain('not parse');
  return (await diff(host, before, after, [{ before: entry, after: entry }]))[0];
}

export async function edited(code, files = {}) {
  const { added, removed, changed, logic } = await wholeDifference(code, files);
  return { added, removed, changed, logic };
}

export const QUIET = { added: [], removed: [], changed: [], logic: [] };

export const get = (key) => `svc.Annotations["${key}"]`;
export const keys = (...names) => names.map((name) => `annotation:${name}`);

/** A reconciler that falls back on its field `mode`. */
export const BY_MODE = `type R struct { mode string }
func (r *R) decide(svc *api.Service) string { return cmp.Or(svc.Annotations["a"], r.mode) }`;
