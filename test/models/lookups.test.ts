import { get, inputsOf } from '../derive/controller.js';

const asking = (call: string): string => `type Options struct{ Limit int }
func decide(ctx context.Context, c client.Client, store outside.Store, name string) string {
  svc := &api.Service{}
  if err := ${call}; err != nil { return "" }
  return ${get('a')}
}`;

test.each([
  'c.Get(ctx, client.ObjectKey{}, svc)',
  'c.Get(ctx, client.ObjectKey{}, svc, &client.GetOptions{})',
  'c.Get(ctx, client.ObjectKey{}, svc, &outside.Consistent{})',
  'c.List(ctx, svc, &client.ListOptions{Namespace: "x"})',
  'c.List(ctx, svc, []client.ListOption{client.InNamespace("x")}...)',
  'store.Fetch(ctx, svc, &Options{Limit: 1})',
])('the answer of %s goes into the object', async (call) => {
  expect(await inputsOf(asking(call))).toContain('annotation:a');
});
