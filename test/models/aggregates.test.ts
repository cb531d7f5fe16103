import { edited, get, inputsOf, QUIET } from '../derive/controller.js';

const IMPORTS = `import (
  utilerrors "k8s.io/apimachinery/pkg/util/errors"
  "k8s.io/apimachinery/pkg/util/validation/field"
  "go.uber.org/multierr"
  multierror "github.com/hashicorp/go-multierror"
)
var errKept = errors.New("kept")`;

const collecting = (start: string, add: string, end: string): string => `${IMPORTS}
func decide(svc *api.Service) error { ${start}; if ${get('a')} == "x" { ${add} }; return ${end} }`;

const LIST = ['var all []error', 'all = append(all, errKept)'] as const;

test.each([
  [...LIST, 'utilerrors.NewAggregate(all)'],
  [...LIST, 'errors.Join(all...)'],
  [...LIST, 'multierr.Combine(all...)'],
  ['var all field.ErrorList', 'all = append(all, field.Required(nil, "no"))', 'all.ToAggregate()'],
  ['var all error', 'all = multierr.Append(all, errKept)', 'all'],
  ['var all *multierror.Error', 'all = multierror.Append(all, errKept)', 'all.ErrorOrNil()'],
])('%s; %s; %s fails only with a member', async (start, add, end) => {
  expect(await inputsOf(collecting(start, add, end))).toEqual(['annotation:a[x]']);
});

test('an aggregate of one error fails when that error does', async () => {
  expect(await edited(collecting(...LIST, '«errors.Join(all...)|utilerrors.NewAggregate(all)»'))).toEqual(QUIET);
});

test('errors.Is finds a member, and nothing else', async () => {
  const testing = (member: string): string => `${IMPORTS}
  func decide(svc *api.Service) string {
    all := []error{errors.New("other"), ${member}}
    if errors.Is(errors.Join(all...), errKept) { return ${get('a')} }
    return ${get('b')}
  }`;
  expect(await inputsOf(testing('errKept'))).toEqual(['annotation:a']);
  expect(await inputsOf(testing('nil'))).toEqual(['annotation:b']);
});
