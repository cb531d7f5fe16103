import { deciding, edited, inputsOf, QUIET } from '../derive/controller.js';

test.each([
  [
    'what CreateOrUpdate is told to write',
    `import "sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
      type R struct{ c client.Client }
      func (r *R) decide(ctx context.Context, svc *api.Service) error {
      o := &api.Service{}; _, err := controllerutil.CreateOrUpdate(ctx, r.c, o, func() error { o.Spec.Type = svc.Annotations["«a|b»"]; return nil }); return err
      }`,
  ],
  [
    'whether the status is updated',
    `type R struct{ c client.Client }
      func (r *R) decide(ctx context.Context, svc *api.Service) error {
      svc.Spec.Type = svc.Annotations["a"]; return r.c«|.Status()».Update(ctx, svc)
      }`,
  ],
  [
    'what Fprintf adds to a hash',
    `import "crypto/sha256"
      func decide(svc *api.Service) string {
      h := sha256.New(); h.Write([]byte(svc.Name)); fmt.Fprintf(h, "%s", svc.Annotations["«a|b»"])
      return fmt.Sprintf("%x", h.Sum(nil))
      }`,
  ],
  [
    'what WriteString adds to a hash',
    `import "hash/fnv"
      import "io"
      func decide(svc *api.Service) string {
      h := fnv.New32a(); h.Write([]byte(svc.Name)); io.WriteString(h, svc.Annotations["«a|b»"])
      return fmt.Sprint(h.Sum32())
      }`,
  ],
  [
    'what an encoder adds to a hash',
    `import "hash/fnv"
      func decide(svc *api.Service) string {
      h := fnv.New32a(); h.Write([]byte(svc.Name)); json.NewEncoder(h).Encode(svc.Annotations["«a|b»"])
      return fmt.Sprint(h.Sum32())
      }`,
  ],
  [
    'the type of an error',
    `func decide(svc *api.Service) (string, error) {
      v, err := get(svc); var m *missing; if errors.As(err, &m) { return "def", nil }; return v, err
      }
      type missing struct{}
      func (*missing) Error() string { return "m" }
      type bad struct{}
      func (*bad) Error() string { return "b" }
      func get(svc *api.Service) (string, error) { v := svc.Annotations["a"]
      if v == "" { return "", &«missing|bad»{} }; return v, nil }`,
  ],
  [
    'the type that errors.As asks for',
    `func decide(svc *api.Service) (string, error) {
      v, err := get(svc); var m *«missing|bad»; if errors.As(err, &m) { return "def", nil }; return v, err
      }
      type missing struct{}
      func (*missing) Error() string { return "m" }
      type bad struct{}
      func (*bad) Error() string { return "b" }
      func get(svc *api.Service) (string, error) { v := svc.Annotations["a"]
      if v == "" { return "", &missing{} }; return v, nil }`,
  ],
  [
    'the reason of an API error',
    `import apierrors "k8s.io/apimachinery/pkg/api/errors"
      import "k8s.io/apimachinery/pkg/runtime/schema"
      func decide(svc *api.Service) (string, error) {
      v, err := get(svc); if apierrors.IsNotFound(err) { return "def", nil }; return v, err
      }
      func get(svc *api.Service) (string, error) { v := svc.Annotations["a"]
      if v == "" { return "", apierrors.«NewNotFound(schema.GroupResource{}, |NewBadRequest(»"x") }
      return v, nil }`,
  ],
  [
    'whether an error unwraps',
    `func decide(svc *api.Service) (string, error) {
      v, err := get(svc); if errors.Is(err, errM) { return "def", nil }; return v, err
      }
      var errM = errors.New("m")
      type w struct{ e error }
      func (w) Error() string { return "w" }
      «|func (x w) Unwrap() error { return x.e }»
      func get(svc *api.Service) (string, error) { v := svc.Annotations["a"]
      if v == "" { return "", w{errM} }; return v, nil }`,
  ],
  [
    'wording that the code tests',
    `func decide(svc *api.Service) (string, error) {
      v, err := get(svc); if err != nil && strings.Contains(err.Error(), "not found") { return "def", nil }
      return v, err
      }
      func get(svc *api.Service) (string, error) { v := svc.Annotations["a"]
      if v == "" { return "", errors.New("a «not found|is missing»") }; return v, nil }`,
  ],
  [
    'how a type decodes itself',
    `func decide(svc *api.Service) (string, error) {
      var c cfg; if err := json.Unmarshal([]byte(svc.Annotations["a"]), &c); err != nil { return "", err }
      return c.Mode, nil
      }
      type cfg struct{ Mode string \`json:"mode"\` }
      func (c *cfg) UnmarshalJSON(b []byte) error { type plain cfg; c.Mode = "«x|y»"
      return json.Unmarshal(b, (*plain)(c)) }`,
  ],
  [
    'how a config decodes itself',
    `import "gopkg.in/yaml.v3"
      type R struct{ mode string }
      func (r *R) decide(svc *api.Service) string {
      if v, ok := svc.Annotations["a"]; ok { return v }; return r.mode
      }
      type Cfg struct{ Mode string \`yaml:"mode"\` }
      func (c *Cfg) UnmarshalYAML(u func(any) error) error { *c = Cfg{Mode: "«x|y»"}; type plain Cfg
      return u((*plain)(c)) }
      func main() { var c Cfg; b, _ := os.ReadFile("/etc/c"); yaml.Unmarshal(b, &c); (&R{c.Mode}).decide(nil) }`,
  ],
  [
    'whether decoding is strict',
    `import "sigs.k8s.io/yaml"
      func decide(svc *api.Service) (string, error) {
      var c cfg; if err := yaml.«Unmarshal|UnmarshalStrict»([]byte(svc.Annotations["a"]), &c); err != nil { return "", err }; return c.Mode, nil
      }
      type cfg struct{ Mode string \`json:"mode"\` }`,
  ],
  [
    'a tag of what is decoded and returned',
    `type cfg struct{ Mode string \`json:"«mode|lbMode»"\` }
      func decide(svc *api.Service) (*cfg, error) { var c cfg
      if err := json.Unmarshal([]byte(svc.Annotations["a"]), &c); err != nil { return nil, err }; return &c, nil }`,
  ],
  [
    'a tag of what is encoded',
    deciding(
      `b, _ := json.Marshal(cfg{Mode: svc.Annotations["a"]}); return string(b)`,
      `type cfg struct{ Mode string \`json:"mode«|,omitempty»"\` }`,
    ),
  ],
  [
    'the name that a client is asked for',
    `type R struct{ c client.Client }
      func (r *R) decide(svc *api.Service) string {
      var ns api.Namespace; if err := r.c.Get(context.TODO(), client.ObjectKey{Name: «svc.Namespace|"kube-system"»}, &ns); err != nil { return "" }; return ns.Labels["a"]
      }`,
  ],
  [
    'the labels that a client is asked for',
    `type R struct{ c client.Client }
      func (r *R) decide(svc *api.Service) string {
      var l api.ServiceList
      if err := r.c.List(context.TODO(), &l, client.MatchingLabels{"«app|app.kubernetes.io/name»": "x"}); err != nil || len(l.Items) == 0 { return "" }; return svc.Annotations["a"]
      }`,
    { 'api/l.go': 'package api\ntype ServiceList struct{ Items []Service `json:"items"` }' },
  ],
])('sees a change in %s', async (_, code) => expect(await edited(code)).not.toEqual(QUIET));

test.each([
  [
    'slices.SortFunc',
    deciding(
      `ps := slices.Clone(svc.Spec.Ports); slices.SortFunc(ps, func(a, b api.Port) int { return cmp.Compare(a.Number, b.Number) }); return ps[0].Protocol`,
    ),
    'field:Service.spec.ports[].port',
  ],
  [
    'a selector from a set',
    `import "k8s.io/apimachinery/pkg/labels"
      func decide(svc *api.Service) bool {
      return labels.SelectorFromSet(labels.Set{"a": "x"}).Matches(labels.Set(svc.Labels))
      }`,
    'label:a[x]',
  ],
  [
    'a requirement of a selector',
    `import "k8s.io/apimachinery/pkg/labels"
      func decide(svc *api.Service) bool { r, _ := labels.NewRequirement("class", "in", []string{"x"})
      return labels.NewSelector().Add(*r).Matches(labels.Set(svc.Annotations)) }`,
    'annotation:class[x]',
  ],
  [
    'lo.ValueOr',
    `import "github.com/samber/lo"
      func decide(svc *api.Service) string {
      return lo.ValueOr(svc.Annotations, "a", "x")
      }`,
    'annotation:a',
  ],
])('lists what is read through %s', async (_, code, symbol) => expect(await inputsOf(code)).toContain(symbol));

test.each([
  [
    'a denial is reworded',
    `import "net/http"
      import "sigs.k8s.io/controller-runtime/pkg/webhook/admission"
      type W struct{ dec admission.Decoder }
      func (w *W) decide(ctx context.Context, req admission.Request) admission.Response {
      svc := &api.Service{}
      if err := w.dec.Decode(req, svc); err != nil { return admission.Errored(http.StatusBadRequest, err) }
      if svc.Annotations["a"] == "" { return admission.Denied(«"missing"|fmt.Sprintf("%s lacks a", svc.Name)») }; return admission.Allowed("")
      }`,
  ],
  [
    'the message of a status is reworded',
    `import admissionv1 "k8s.io/api/admission/v1"
      import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
      func decide(svc *api.Service) *admissionv1.AdmissionResponse { if svc.Annotations["a"] == "" { return &admissionv1.AdmissionResponse{Allowed: false, Result: &metav1.Status{Message: "«x|y»"}} }; return &admissionv1.AdmissionResponse{Allowed: true} }`,
  ],
  [
    'a map literal is reordered',
    `func decide(svc *api.Service) map[string]string { return map[string]string{«"x": svc.Annotations["a"], "y": svc.Annotations["b"]|"y": svc.Annotations["b"], "x": svc.Annotations["a"]»} }`,
  ],
  [
    'writes to different keys are reordered',
    `func decide(svc *api.Service) {
      «svc.Labels["x"] = svc.Annotations["a"]; svc.Labels["y"] = svc.Annotations["b"]|svc.Labels["y"] = svc.Annotations["b"]; svc.Labels["x"] = svc.Annotations["a"]»
      }`,
  ],
  [
    'AsType replaces As',
    `func decide(svc *api.Service) (string, error) {
      v, err := get(svc); «var m *missing
      if errors.As(err, &m)|if _, ok := errors.AsType[*missing](err); ok» { return "def", nil }; return v, err
      }
      type missing struct{}
      func (*missing) Error() string { return "m" }
      func get(svc *api.Service) (string, error) { v := svc.Annotations["a"]
      if v == "" { return "", &missing{} }; return v, nil }`,
  ],
  [
    'SortStableFunc replaces SliceStable',
    deciding(
      `ps := slices.Clone(svc.Spec.Ports); «sort.SliceStable(ps, func(i, j int) bool { return ps[i].Number < ps[j].Number })|slices.SortStableFunc(ps, func(a, b api.Port) int { return cmp.Compare(a.Number, b.Number) })»; return ps[0].Protocol`,
    ),
  ],
  [
    'a test for nil before len is dropped',
    `func decide(svc *api.Service) bool {
      return «svc.Spec.Ports != nil && |»len(svc.Spec.Ports) > 0
      }`,
  ],
  [
    'Fprintf replaces WriteString',
    deciding(
      `var s strings.Builder; «s.WriteString(fmt.Sprintf("%s:", svc.Annotations["a"]))|fmt.Fprintf(&s, "%s:", svc.Annotations["a"])»; return s.String()`,
    ),
  ],
  [
    'Since replaces Sub',
    `func decide(svc *api.Service) bool {
      t, _ := time.Parse(time.RFC3339, svc.Annotations["a"]); return «time.Now().Sub(t)|time.Since(t)» > time.Hour
      }`,
  ],
  [
    'no options are passed on',
    deciding(
      `if conds(svc).Is("x") { return svc.Annotations["a"] }; return ""`,
      `func conds(svc *api.Service«|, opts ...outside.Opt») outside.Set { return outside.New("a").For(svc«|, opts...») }`,
    ),
  ],
])('is quiet when %s', async (_, code) => expect(await edited(code)).toEqual(QUIET));

test('a scan that tests the value first still reads only the keys with the prefix', async () => {
  const code = deciding(`r := ""
    for k, v := range svc.Annotations { if v == "" { continue }; if n, ok := strings.CutPrefix(k, "p-"); ok { r += n } }
    return r`);
  expect(await inputsOf(code)).toEqual(['annotation:p-*']);
});

test('a hundred annotations may each get a default', async () => {
  const defaults = Array.from(
    { length: 100 },
    (_, i) => `if _, ok := svc.Annotations["k${i}"]; !ok { svc.Annotations["k${i}"] = "x" }`,
  );
  expect(await inputsOf(deciding(`${defaults.join('\n')}\nreturn svc.Annotations["k0"]`))).toHaveLength(100);
});

test.each([
  [
    'errors.As to an interface',
    deciding(
      `var t interface{ Temporary() bool }; if errors.As(check(svc), &t) { return "«retry|drop»" }
      return svc.Spec.Type`,
      `type e struct{}
      func (*e) Error() string { return "" }
      func (*e) Temporary() bool { return true }
      func check(svc *api.Service) error { if svc.Annotations["a"] == "" { return &e{} }; return nil }`,
    ),
  ],
  [
    'a field of a wrapped error',
    deciding(
      `var t *e; if errors.As(check(svc), &t) { return t.reason }; return svc.Spec.Type`,
      `type e struct{ reason string }
      func (*e) Error() string { return "" }
      func check(svc *api.Service) error { if svc.Annotations["a"] == "" { return fmt.Errorf("x: %w", &e{reason: "«a|b»"}) }; return nil }`,
    ),
  ],
  [
    'an Is method',
    deciding(
      `if errors.Is(check(svc), ErrSkip) { return "«skip|drop»" }; return svc.Spec.Type`,
      `var ErrSkip = errors.New("skip")
      type e struct{}
      func (e) Error() string { return "" }
      func (e) Is(t error) bool { return t == ErrSkip }
      func check(svc *api.Service) error { if svc.Annotations["a"] == "" { return e{} }; return nil }`,
    ),
  ],
  [
    'errors.Join',
    deciding(
      `if errors.Is(errors.Join(check(svc), nil), ErrSkip) { return "skip" }; return svc.Spec.Type`,
      `var ErrSkip = errors.New("skip")
      var ErrO = errors.New("o")
      func check(svc *api.Service) error { if svc.Annotations["a"] == "" { return «ErrSkip|ErrO» }; return nil }`,
    ),
  ],
  [
    'a helper of UnmarshalJSON',
    deciding(
      `var c conf; json.Unmarshal([]byte(svc.Annotations["a"]), &c); return string(c.Mode)`,
      `type mode string
      type conf struct { Mode mode \`json:"mode"\` }
      func (m *mode) UnmarshalJSON(b []byte) error { *m = parse(b); return nil }
      func parse(b []byte) mode { if len(b) == 0 { return "«a|b»" }; return mode(b) }`,
    ),
  ],
  [
    'a buffer in a field',
    `import "bytes"
      func decide(svc *api.Service) string {
      g := &gen{b: &bytes.Buffer{}}; fmt.Fprintf(g.b, "%s", svc.Annotations["«a|b»"])
      return g.b.String() + svc.Spec.Type
      }
      type gen struct{ b *bytes.Buffer }`,
  ],
  [
    'a hash that is handed on',
    `import "hash"
      import "hash/fnv"
      func decide(svc *api.Service) string {
      h := fnv.New32(); add(h, svc); return fmt.Sprint(h.Sum32()) + svc.Spec.Type
      }
      func add(w hash.Hash, svc *api.Service) { w.Write([]byte(svc.Annotations["«a|b»"])) }`,
  ],
  [
    'a variable that does not parse',
    `import "k8s.io/utils/env"
      func decide(svc *api.Service) string {
      v, err := env.GetBool("ON", false); if err != nil { v = «true|false» }
      if v { return svc.Annotations["a"] }; return ""
      }`,
  ],
  [
    'a message that is no status',
    `func decide(svc *api.Service) outside.Banner { return outside.Banner{Kind: svc.Spec.Type, Message: svc.Annotations["«a|b»"]} }`,
  ],
])('sees a change behind %s', async (_, code) => expect(await edited(code)).not.toEqual(QUIET));

test('the path into an unstructured object may be passed on', async () => {
  const code = `func decide(u *unstructured.Unstructured) string { return nested(u.Object, "metadata", "annotations")["a"] }
    func nested(o map[string]any, f ...string) map[string]string { m, _, _ := unstructured.NestedStringMap(o, f...); return m }`;
  expect(await inputsOf(code)).toEqual(['annotation:a']);
});

test('a context that a tracer gives in an inner block is still a context', async () => {
  const code = `import "go.opentelemetry.io/otel"
    type R struct { client.Client }
    func (r *R) decide(ctx context.Context, svc *api.Service) error {
      if svc.Annotations["a"] != "on" {
        «|ctx, span := otel.Tracer("c").Start(ctx, "sync"); defer span.End()»
        return r.Update(ctx, svc)
      }
      return nil
    }
    func main() { r := &R{Client: outside.Client()}; r.decide(nil, nil) }`;
  expect(await edited(code)).toEqual(QUIET);
});

test.each([
  ['starts a span', `ctx, span := otel.Tracer("c").Start(ctx, "sync"); defer span.End()`],
  ['counts a run', `r.runs.Add(ctx, 1)`],
])('a reconciler is as before when it %s', async (_, statement) => {
  const code = `import ("go.opentelemetry.io/otel"; "go.opentelemetry.io/otel/metric")
    type R struct { client.Client; runs metric.Int64Counter }
    func (r *R) decide(ctx context.Context, svc *api.Service) error {
      «|${statement}»
      if svc.Annotations["a"] != "on" { return nil }
      return r.Update(ctx, svc)
    }
    func main() { r := &R{Client: outside.Client(), runs: outside.Counter()}; r.decide(nil, nil) }`;
  expect(await edited(code)).toEqual(QUIET);
});
