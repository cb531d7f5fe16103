import { inputsOf } from '../../derive/controller.js';

test.each([
  ['two parameters', 'decide(a, b string) bool', 'z.decide(svc.Name, "")'],
  ['another parameter', 'decide(a []string) bool', 'z.decide([]string{svc.Name})'],
  ['another result', 'decide(a string) int', 'z.decide(svc.Name)'],
])('an interface whose method has %s is no caller', async (_, method, call) => {
  const code = `type table struct{}
  func (t *table) decide(name string) bool { return name == "admin" }
  type Roles interface{ decide(name string) bool }
  type Zones interface{ ${method} }
  func admit(r Roles, z Zones, svc *api.Service) { ${call}; r.decide(svc.Spec.Type) }`;
  expect(await inputsOf(code)).toEqual(['field:Service.spec.type[admin]']);
});
