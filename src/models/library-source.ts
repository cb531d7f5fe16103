// Libraries modelled in Go. Each function does as much as a decision can depend on, and is analysed like any other.
import { AGGREGATES } from './aggregates.js';

const SLICES = `
func Contains(s []any, v any) bool { for _, e := range s { if e == v { return true } }; return false }
func ContainsFunc(s []any, f func(any) bool) bool { for _, e := range s { if f(e) { return true } }; return false }
func Index(s []any, v any) int { for i, e := range s { if e == v { return i } }; return -1 }
func IndexFunc(s []any, f func(any) bool) int { for i, e := range s { if f(e) { return i } }; return -1 }
func DeleteFunc(s []any, f func(any) bool) (r []any) { for _, e := range s { if !f(e) { r = append(r, e) } }; return }
func Concat(all ...[]any) (r []any) { for _, s := range all { r = append(r, s...) }; return }
func Clone(s []any) []any { return s }
func Insert(s []any, i int, more ...any) []any { return append(append(s[:i], more...), s[i:]...) }
func Collect(seq []any) (r []any) { for e := range seq { r = append(r, e) }; return }
func Compact(s []any) (r []any) { var last any; for i, e := range s { if i == 0 || e != last { r = append(r, e) }; last = e }; return }
func All(s []any) []any { return s }
`;

const KEYS_AS_SLICES = `
func Keys(m map[any]any) (r []any) { for k := range m { r = append(r, k) }; return }
func Values(m map[any]any) (r []any) { for _, v := range m { r = append(r, v) }; return }
`;

const KEYS_AS_ITERATORS = `import "slices"
func Keys(m map[any]any) []any { var r []any; for k := range m { r = append(r, k) }; return slices.Values(r) }
func Values(m map[any]any) []any { var r []any; for _, v := range m { r = append(r, v) }; return slices.Values(r) }
`;

const MAPS = `
func Copy(to, from map[any]any) { for k, v := range from { to[k] = v } }
func DeleteFunc(m map[any]any, f func(any, any) bool) { for k, v := range m { if f(k, v) { delete(m, k) } } }
func All(m map[any]any) map[any]any { return m }
`;

function set(name: string, create: string): string {
  return `
type ${name} map[any]struct{}
func ${create}(items ...any) ${name} { s := ${name}{}; for _, i := range items { s[i] = struct{}{} }; return s }
func (s ${name}) Insert(items ...any) ${name} { for _, i := range items { s[i] = struct{}{} }; return s }
func (s ${name}) Delete(items ...any) ${name} { for _, i := range items { delete(s, i) }; return s }
func (s ${name}) Has(item any) bool { _, ok := s[item]; return ok }
func (s ${name}) HasAny(items ...any) bool { for _, i := range items { if s.Has(i) { return true } }; return false }
func (s ${name}) HasAll(items ...any) bool { for _, i := range items { if !s.Has(i) { return false } }; return true }
func (s ${name}) Len() int { return len(s) }
func (s ${name}) List() (r []any) { for i := range s { r = append(r, i) }; return }
func (s ${name}) UnsortedList() []any { return s.List() }
func (s ${name}) Clone() ${name} { return ${create}(s.List()...) }
func (s ${name}) Union(o ${name}) ${name} { return s.Clone().Insert(o.List()...) }
func (s ${name}) Difference(o ${name}) ${name} { return s.Clone().Delete(o.List()...) }
func (s ${name}) PopAny() (item any, ok bool) { for i := range s { return i, true }; return }
`;
}

const SETS = `${set('Set', 'New')}${set('String', 'NewString')}${set('Int', 'NewInt')}${set('Int32', 'NewInt32')}
func List(s Set) []any { return s.List() }
func KeySet(m map[any]any) Set { s := Set{}; for k := range m { s.Insert(k) }; return s }
`;

const LABELS = `import ("slices"; "k8s.io/apimachinery/pkg/util/validation")
type Set map[string]string
func (s Set) Has(key string) bool { _, ok := s[key]; return ok }
func (s Set) Get(key string) string { return s[key] }
func (s Set) AsSelector() selector { return SelectorFromSet(s) }
type requirement struct{ key, op string; values []string }
func NewRequirement(key, op string, values []string) (*requirement, error) {
  return &requirement{key, op, values}, validation.Requirement(key, values)
}
func (r requirement) Matches(s Set) bool {
  v, ok := s[r.key]
  switch r.op {
  case "exists": return ok
  case "!": return !ok
  case "in", "=", "==": return ok && slices.Contains(r.values, v)
  case "notin", "!=": return !ok || !slices.Contains(r.values, v)
  }
  return r.op.Holds(v, r.values)
}
type selector struct{ all []requirement }
func NewSelector() selector { return selector{} }
func SelectorFromSet(s Set) (r selector) { for k, v := range s { r = r.Add(requirement{k, "in", []string{v}}) }; return }
func (s selector) Add(more ...requirement) selector { return selector{append(s.all, more...)} }
func (s selector) Matches(l Set) bool { for _, r := range s.all { if !r.Matches(l) { return false } }; return true }
`;

function deref(name: string): string {
  return `func ${name}(p *any, otherwise any) any { if p != nil { return *p }; return otherwise }\n`;
}

function fromEnvironment(type: string, parse: string): string {
  return `func Get${type}(key string, otherwise any) (any, error) {
  if v, ok := os.LookupEnv(key); ok { return strconv.${parse}(v) }; return otherwise, nil
}\n`;
}

function writer(name: string): string {
  return `
type ${name} struct{ text string }
func (b *${name}) WriteString(s string) { b.text += s }
func (b *${name}) Write(s string) { b.text += s }
func (b *${name}) WriteByte(c byte) { b.text += string(c) }
func (b *${name}) WriteRune(c rune) { b.text += string(c) }
func (b *${name}) Grow(n int) {}
func (b *${name}) Len() int { return len(b.text) }
func (b *${name}) String() string { return b.text }
`;
}

export const LIBRARY_SOURCE: Readonly<Record<string, string>> = {
  ...AGGREGATES,
  slices: SLICES,
  maps: KEYS_AS_ITERATORS + MAPS,
  'golang.org/x/exp/slices': SLICES,
  'golang.org/x/exp/maps': MAPS + KEYS_AS_SLICES,
  'k8s.io/utils/strings/slices': SLICES,
  cmp: `func Or(all ...any) (zero any) { for _, v := range all { if v != "" { return v } }; return }
func Compare(a, b any) int { if a < b { return -1 }; if b < a { return 1 }; return 0 }`,
  iter: `type pair struct{ first, second any }
func collect(seq func(func(k, v any) bool)) (r []pair) {
  seq(func(k, v any) bool { r = append(r, pair{k, v}); return true }); return
}`,
  sync: `
type Once struct{}
func (Once) Do(f func()) { f() }
type WaitGroup struct{}
func (WaitGroup) Go(f func()) { f() }
func OnceFunc(f func()) func() { return f }
func OnceValue(f func() any) func() any { return f }
func OnceValues(f func() (any, any)) func() (any, any) { return f }`,
  strings: writer('Builder'),
  time: `import clock "time"
  func Since(t any) any { return clock.Now().Sub(t) }
  func Until(t any) any { return t.Sub(clock.Now()) }
  const (Nanosecond = 1; Microsecond = 1000; Millisecond = 1000000; Second = 1000000000
    Minute = 60 * Second; Hour = 60 * Minute
  )`,
  'net/http': `const (MethodGet = "GET"; MethodHead = "HEAD"; MethodPost = "POST"; MethodPut = "PUT"
    MethodPatch = "PATCH"; MethodDelete = "DELETE"
  )`,
  'k8s.io/apimachinery/pkg/util/sets': SETS,
  'k8s.io/utils/set': SETS,
  'k8s.io/utils/ptr': `${deref('Deref')}func To(v any) *any { return &v }`,
  'k8s.io/utils/pointer': ['StringDeref', 'BoolDeref', 'Int32Deref', 'StringPtrDerefOr', 'BoolPtrDerefOr']
    .map(deref)
    .join(''),
  'k8s.io/apimachinery/pkg/labels': LABELS,
  'k8s.io/apimachinery/pkg/selection': `const (In = "in"; NotIn = "notin"; Exists = "exists"; DoesNotExist = "!"
    Equals = "="; DoubleEquals = "=="; NotEquals = "!="
  )`,
  'k8s.io/utils/env': `import ("os"; "strconv")
func GetString(key, otherwise string) string { if v, ok := os.LookupEnv(key); ok { return v }; return otherwise }
${fromEnvironment('Bool', 'ParseBool')}${fromEnvironment('Int', 'Atoi')}${fromEnvironment('Float64', 'ParseFloat')}`,
  'io/ioutil': `import "os"
func ReadFile(name string) (any, error) { return os.ReadFile(name) }
func ReadDir(name string) (any, error) { return os.ReadDir(name) }`,
  'k8s.io/apimachinery/pkg/api/meta': `func Accessor(o any) (any, error) { return o, nil }`,
  'k8s.io/apimachinery/pkg/apis/meta/v1': `
func HasAnnotation(o any, key string) bool { _, ok := o.Annotations[key]; return ok }
func HasLabel(o any, key string) bool { _, ok := o.Labels[key]; return ok }
func SetMetaDataAnnotation(o any, key, value string) { o.Annotations[key] = value }
func SetMetaDataLabel(o any, key, value string) { o.Labels[key] = value }
func GetControllerOf(o any) any { for _, r := range o.GetOwnerReferences() { if *r.Controller { return &r } }; return nil }`,
  'sigs.k8s.io/controller-runtime/pkg/controller/controllerutil': `
func ContainsFinalizer(o any, name string) bool { for _, f := range o.GetFinalizers() { if f == name { return true } }; return false }`,
  'sigs.k8s.io/controller-runtime/pkg/client': `
func ObjectKeyFromObject(o any) ObjectKey { return ObjectKey{o.GetNamespace(), o.GetName()} }
type ObjectKey struct{ Namespace, Name string }`,
  'github.com/samber/lo': `${deref('FromPtrOr')}
func Contains(s []any, v any) bool { for _, e := range s { if e == v { return true } }; return false }
func ContainsBy(s []any, f func(any) bool) bool { for _, e := range s { if f(e) { return true } }; return false }
func Find(s []any, f func(any) bool) (any, bool) { for _, e := range s { if f(e) { return e, true } }; return nil, false }
func Filter(s []any, f func(any, int) bool) (r []any) { for i, e := range s { if f(e, i) { r = append(r, e) } }; return }
func Map(s []any, f func(any, int) any) (r []any) { for i, e := range s { r = append(r, f(e, i)) }; return }
func Assign(all ...map[any]any) map[any]any { r := map[any]any{}; for _, m := range all { for k, v := range m { r[k] = v } }; return r }
func HasKey(m map[any]any, key any) bool { _, ok := m[key]; return ok }
func ValueOr(m map[any]any, key, otherwise any) any { if v, ok := m[key]; ok { return v }; return otherwise }
func Ternary(c bool, a, b any) any { if c { return a }; return b }
func FromPtr(p *any) any { return *p }
func ToPtr(v any) *any { return &v }`,
};
