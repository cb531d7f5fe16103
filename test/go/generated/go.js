// Runs generated programs with the real Go, many to one `go run`.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { SHARED } from './expressions.js';
import { API } from './objects.js';

export const PANIC = 'panic';

const GO_MOD = 'module example.com/c\n\ngo 1.23\n';

const HEADER = `package main

import (
	"cmp"; "errors"; "fmt"; "maps"; "slices"; "sort"; "strconv"; "strings"; "time"
	"example.com/c/api"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
)
${SHARED}`;

const USE_IMPORTS = `var _ = []any{cmp.Or[int], errors.New, maps.Clone[map[int]int], slices.Max[[]int], sort.Strings,
	strconv.Itoa, time.Now, sets.New[string], ptr.To[int]}`;

/** What the programs use of two Kubernetes modules, as their documentation describes it, so that nothing is downloaded. */
const LIBRARIES = {
  'k8s/go.mod': 'module k8s.io\n\ngo 1.23\n',
  'k8s/utils/ptr/ptr.go': `package ptr
func To[T any](v T) *T { return &v }
func Deref[T any](p *T, otherwise T) T { if p == nil { return otherwise }; return *p }`,
  'k8s/apimachinery/pkg/util/sets/sets.go': `package sets
import ("cmp"; "maps"; "slices")
type Set[T comparable] map[T]bool
func New[T comparable](all ...T) Set[T] { s := Set[T]{}; for _, v := range all { s.Insert(v) }; return s }
func List[T cmp.Ordered](s Set[T]) []T { return append([]T{}, slices.Sorted(maps.Keys(s))...) }
func (s Set[T]) Insert(v T) { s[v] = true }
func (s Set[T]) Delete(v T) { delete(s, v) }
func (s Set[T]) Len() int { return len(s) }
func (s Set[T]) Has(v T) bool { return s[v] }
func (s Set[T]) HasAny(all ...T) bool { return slices.ContainsFunc(all, s.Has) }
func (s Set[T]) HasAll(all ...T) bool { return !slices.ContainsFunc(all, func(v T) bool { return !s[v] }) }`,
};

/** Reads the objects of each program, and writes every answer that it gave for each. */
const MAIN = `package main

import ("encoding/json"; "fmt"; "maps"; "math/rand"; "os"; "slices"; "example.com/c/api")

type program struct { decide func(*api.Service) string; runs int }

func outcome(results ...any) string {
	if len(results) > 1 && results[1] != nil { return "error" }
	return fmt.Sprint(results[0])
}

// Go only rotates the order in which a small map was filled, so each run fills it in another.
func shuffled(m map[string]string) map[string]string {
	if m == nil { return nil }
	keys, fresh := slices.Collect(maps.Keys(m)), map[string]string{}
	for _, i := range rand.Perm(len(keys)) { fresh[keys[i]] = m[keys[i]] }
	return fresh
}

func run(p program, object []byte) (answer string) {
	var svc api.Service
	if err := json.Unmarshal(object, &svc); err != nil { panic(err) }
	svc.Labels, svc.Annotations, svc.Spec.Selector = shuffled(svc.Labels), shuffled(svc.Annotations), shuffled(svc.Spec.Selector)
	defer func() { if recover() != nil { answer = "${PANIC}" } }()
	return p.decide(&svc)
}

func main() {
	var objects [][]json.RawMessage
	if err := json.NewDecoder(os.Stdin).Decode(&objects); err != nil { panic(err) }
	answers := make([][][]string, len(programs))
	for i, p := range programs {
		for _, object := range objects[i] {
			seen := map[string]bool{}
			for range p.runs { seen[run(p, object)] = true }
			answers[i] = append(answers[i], slices.Sorted(maps.Keys(seen)))
		}
	}
	json.NewEncoder(os.Stdout).Encode(answers)
}`;

/** How often a program that goes through a map is run on each object. */
const ORDERS = 40;
const MAP_LOOP = /for k_\d+(, v_\d+)? := range/;

/** One program as a module of its own, for pinledger to read. */
export function moduleOf(source) {
  return { 'go.mod': GO_MOD, 'api/api.go': API, 'main.go': `${HEADER}\n${source}\n` };
}

/** For each `{ source, objects }` and each of its objects, the answers that Go gave, sorted. */
export function runGo(programs) {
  const apart = programs.map(({ source }, index) => source.replace(/\b(f_\d+|decide)\b/g, `$1_of_${index}`));
  const table = programs.map(
    ({ source }, index) =>
      `{func(svc *api.Service) string { return outcome(decide_of_${index}(svc)) }, ${MAP_LOOP.test(source) ? ORDERS : 1}},`,
  );
  const files = {
    ...LIBRARIES,
    ...moduleOf([USE_IMPORTS, ...apart, 'var programs = []program{', ...table, '}'].join('\n')),
    'go.mod': `${GO_MOD}\nrequire k8s.io v0.0.0\nreplace k8s.io => ./k8s\n`,
    'run.go': MAIN,
  };
  const cwd = mkdtempSync(join(tmpdir(), 'pinledger-go-'));
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    const { error, status, stdout, stderr } = spawnSync('go', ['run', '-gcflags=-N -l', '.'], {
      cwd,
      env: { ...process.env, GOPROXY: 'off', GOTOOLCHAIN: 'local', GOWORK: 'off', GOFLAGS: '', CGO_ENABLED: '0' },
      input: JSON.stringify(programs.map(({ objects }) => objects)),
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    if (error?.code === 'ENOENT') throw new Error('These tests need Go 1.23 or later on PATH.');
    if (status !== 0) throw new Error(`go run failed:\n${withLines(stderr, files['main.go'])}`, { cause: error });
    return JSON.parse(stdout);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

function withLines(messages, source) {
  const lines = source.split('\n');
  return messages.replace(/main\.go:(\d+).*/g, (message, line) => `${message}\n\t${lines[line - 1]}`);
}
