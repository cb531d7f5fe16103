// Edits that change the answer, and leave the deciding statements much as they were.
import { isChanged } from '../../src/derive/difference.js';
import { deciding, get, wholeDifference } from './controller.js';

const OWN_ERROR = `type E struct{}
func (*E) Error() string { return "e" }
var errGone = errors.New("gone")`;
const FAILS = `if ${get('a')} == "x" { return &E{} }; return nil`;

test.each([
  [
    'an error that is a nil pointer',
    'var err error = check(svc); if err != nil { return svc.Name }; return ""',
    `${OWN_ERROR}\nfunc check(svc *api.Service) «*E|error» { ${FAILS} }`,
  ],
  [
    'the Is method of an error',
    'return strconv.FormatBool(errors.Is(check(svc), errGone))',
    `${OWN_ERROR}\nfunc check(svc *api.Service) error { ${FAILS} }
func (*E) Is(other error) bool { return «other == errGone|false» }`,
  ],
  [
    'a function that a loop keeps',
    `var all []func() string; seen := ""
    for i := range svc.Spec.Ports { if i > 1 { all = append(all, func() string { return «"p"|"q"» }) } }
    for _, each := range all { seen += each() }
    return seen`,
  ],
  [
    'the option string of a tag',
    `var c struct { On bool \`json:"on«|,string»"\` }; json.Unmarshal([]byte(${get('a')}), &c); return fmt.Sprint(c.On)`,
  ],
  ['characters for bytes', 'return strconv.Itoa(len([]«byte|rune»(svc.Name)))'],
  ['a fraction for a whole number', 'return strconv.FormatBool(float64(len(svc.Name))*(«1|1.0»/2) > 1)'],
  ['a duration printed as a number', `d, _ := time.ParseDuration(${get('a')}); return fmt.Sprintf("«%v|%d»", d)`],
])('%s is a change', async (_, body, rest = '') => {
  expect(isChanged(await wholeDifference(deciding(body, rest)))).toBe(true);
});
