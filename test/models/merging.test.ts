import { deciding, edited, inputsOf, QUIET } from '../derive/controller.js';

const OPTIONS = `type Inner struct { Mode *string; Other string }
type base struct { Class string }
type Options struct { base; Limits outside.Limits; Mode, Other string; Inner *Inner; Keys map[string]string; own string }
type R struct { mode string }
func (r *R) decide(svc *api.Service) string { return cmp.Or(svc.Annotations["a"], r.mode) }
func text(s string) *string { return &s }`;

const wired = ({ defaults = 'Mode: "d"', given = 'Mode: *mode', option = ', mergo.WithOverride', read = 'Mode' }) =>
  `${OPTIONS}
func main() {
	mode, other := flag.String("mode", "", ""), flag.String("other", "", "")
	all := Options{${defaults}}
	if err := mergo.Merge(&all, Options{Other: *other, ${given}}${option}); err != nil { return }
	r := &R{mode: ${read.startsWith('*') ? read : `all.${read}`}}
	r.decide(nil)
}`;

describe('settings that are merged with defaults', () => {
  test.each([
    ['a field', {}],
    ['an embedded struct', { given: 'base: base{Class: *mode}', read: 'Class' }],
    [
      "a struct of another module's",
      {
        defaults: 'Limits: outside.Limits{Most: "1"}',
        given: 'Limits: outside.Limits{Least: *mode}',
        option: '',
        read: 'Limits.Least',
      },
    ],
    [
      'a key that is there but empty',
      {
        defaults: 'Keys: map[string]string{"k": ""}',
        given: 'Keys: map[string]string{"k": *mode}',
        option: '',
        read: 'Keys["k"]',
      },
    ],
    [
      'a field behind pointers',
      { defaults: 'Inner: &Inner{Mode: text("d")}', given: 'Inner: &Inner{Mode: mode}', read: '*all.Inner.Mode' },
    ],
    ['a struct that the defaults lack', { given: 'Inner: &Inner{Mode: mode}', read: '*all.Inner.Mode' }],
    [
      'a key of a map',
      {
        defaults: 'Keys: map[string]string{"k": "d"}',
        given: 'Keys: map[string]string{"k": *mode}',
        read: 'Keys["k"]',
      },
    ],
    ['an empty field, without the option to override', { defaults: '', option: '' }],
  ])('lead from %s to its flag alone', async (_, parts) => {
    expect(await inputsOf(wired(parts))).toEqual(['annotation:a', 'flag:mode=']);
  });

  test.each([
    ['a field that is set already', { option: '' }],
    ['an unexported field', { given: 'own: *mode', read: 'own' }],
  ])('leave %s alone', async (_, parts) => {
    expect(await inputsOf(wired(parts))).toEqual(['annotation:a']);
  });

  test.each([
    ['a field', { defaults: 'Mode: "«d|e»"' }],
    [
      'a key that only the defaults have',
      {
        defaults: 'Keys: map[string]string{"j": "«d|e»"}',
        given: 'Keys: map[string]string{"k": *mode}',
        read: 'Keys["j"]',
      },
    ],
  ])('change the logic with the default of %s', async (_, parts) => {
    expect((await edited(wired(parts))).logic).not.toEqual([]);
  });

  test("are quiet about another field's default", async () => {
    expect(await edited(wired({ defaults: 'Mode: "d", Other: "«d|e»"' }))).toEqual(QUIET);
  });
});

describe('a merge in the decision', () => {
  const merged = (option) =>
    deciding(`spec := api.Spec{Type: svc.Labels["l"]}; mergo.Merge(&spec, svc.Spec${option}); return spec.Type`);

  test('puts the stronger side first', async () => {
    expect(await inputsOf(merged(''))).toEqual(['label:l', 'field:Service.spec.type']);
    expect(await inputsOf(merged(', mergo.WithOverride'))).toEqual(['field:Service.spec.type', 'label:l']);
  });

  test('comes to an end on a recursive type', async () => {
    const code = `type Policy struct { Mode string; Fallback *Policy }
      func decide(svc *api.Service) *Policy {
        var a, b Policy
        json.Unmarshal([]byte(svc.Annotations["a"]), &a); json.Unmarshal([]byte(svc.Annotations["b"]), &b)
        mergo.Merge(&a, b); return &a
      }`;
    expect(await inputsOf(code)).toEqual(expect.arrayContaining(['annotation:a', 'annotation:b']));
  });

  test('is unresolved with an option that has no model', async () => {
    expect(await inputsOf(merged(', mergo.WithAppendSlice'))).toContain('unresolved:mergo.Merge');
  });
});
