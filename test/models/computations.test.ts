import { controller, deciding, edited, get, host, inputsOf, QUIET } from '../derive/controller.js';
import { diff } from '../../src/derive/derive.js';
import { isChanged } from '../../src/derive/difference.js';

test.each([
  ['strings.Replace("a.b.c.d", ".", "-", 2)', 'a-b-c.d'],
  ['strings.Replace("a.b.c.d", ".", "-", 0)', 'a.b.c.d'],
  ['strings.ReplaceAll("ab", "", "-")', '-a-b-'],
  ['strings.TrimRight("a//", "/")', 'a'],
  ['strings.SplitN("a=b=c", "=", 2)[1]', 'b=c'],
  ['strconv.Itoa(strings.Index("é.b", "."))', '2'],
  ['fmt.Sprintf("a%q", "b")', 'a"b"'],
  ['fmt.Sprint("a", 1, 2, "b")', 'a1 2b'],
  ['string(rune(97))', 'a'],
  ['strconv.Itoa(int(half))', '2'],
  ['strconv.Itoa(int(uint8(many)))', '44'],
])('%s is %s', async (key, expected) => {
  const body = `var half float64 = 2.5; many := 300; return svc.Annotations[${key}]`;
  expect(await inputsOf(deciding(body))).toEqual([`annotation:${expected}`]);
});

const PORT = 'svc.Spec.Ports[0].Number';

test.each([
  ['the count of Replace', `return strings.Replace(${get('a')}, ".", "-", «2|-1»)`],
  ['an argument without a verb', `return fmt.Sprintf("%s", ${get('a')}«|, "x"»)`],
  ['a width that is an argument', `return fmt.Sprintf("%*d", 3, «${PORT}|${PORT} + 1»)`],
  ['the space that Sprint adds', `return fmt.«Sprint(|Sprintf("%d%d", »${PORT}, 1)`],
  ['a number as a character', `return «string(rune(${PORT}))|fmt.Sprintf("%s", ${PORT})»`],
  [
    'a fraction that is cut',
    `f, _ := strconv.ParseFloat(${get('a')}, 64); if «f|int(f)» > 1 { return "1" }; return ""`,
  ],
])('%s counts', async (_, body) => {
  expect(await edited(deciding(body))).not.toEqual(QUIET);
});

describe('pointer helpers', () => {
  const AWS = 'github.com/aws/aws-sdk-go-v2/aws';
  async function differ(path, ...bodies) {
    const [before, after] = bodies.map((body) =>
      controller('', {
        'two.go': `package main\nimport ("example.com/c/api"; sdk "${path}")\nfunc both(a, b *api.Service) bool { ${body} }`,
      }),
    );
    return isChanged((await diff(host, before, after, ['.:both']))[0]);
  }
  const SPELT_OUT = 'return a.Spec.Class != nil && *a.Spec.Class == "x"';

  test('give the target, which is not the pointer', async () => {
    const targets = 'return sdk.ToString(a.Spec.Class) == sdk.ToString(b.Spec.Class)';
    expect(await differ(AWS, targets, 'return a.Spec.Class == b.Spec.Class')).toBe(true);
    expect(await differ(AWS, 'return sdk.ToString(a.Spec.Class) == "x"', SPELT_OUT)).toBe(false);
  });

  test('give a pointer that is not nil, even to nothing', async () => {
    const named = 'return a.Name == "x"';
    expect(await differ(AWS, `${named} && sdk.String("") != nil`, named)).toBe(false);
  });

  test('are known by their import path', async () => {
    expect(await differ('example.org/aws', 'return sdk.ToString(a.Spec.Class) == "x"', SPELT_OUT)).toBe(true);
  });
});
