// The expressions of generated programs. generate.js explains the notation.
import { KEYS, NUMBERS, WORDS } from './objects.js';

const quoted = (texts) => texts.map((text) => JSON.stringify(text));

const PORT = { string: ['.Name', '.Protocol'], int: ['.Port'], stringPointer: ['.AppProtocol'] };
const OPTIONS = { string: ['.mode', '.limits.class'], int: ['.size'], bool: ['.public'] };

/** What can be read from a variable of each kind, besides itself. */
export const FIELDS = {
  service: {
    string: ['.Name', '.Spec.Type'],
    int: ['.Spec.Weight'],
    bool: ['.Spec.Paused'],
    stringPointer: ['.Spec.Class'],
    boolPointer: ['.Spec.Enabled'],
    intPointer: ['.Spec.Replicas'],
    tls: ['.Spec.TLS'],
    strings: ['.Spec.Hosts', '.Finalizers'],
    ports: ['.Spec.Ports'],
    rules: ['.Spec.Rules'],
    map: ['.Annotations', '.Labels', '.Spec.Selector'],
  },
  port: PORT,
  portPointer: PORT,
  options: OPTIONS,
  optionsPointer: OPTIONS,
  rule: { string: ['.Host'], strings: ['.Paths'] },
  index: { int: [''] },
  // A list or a map that the program has made itself. Go leaves it open what appending to a shared list does.
  list: { strings: [''] },
  portList: { ports: [''] },
  ownMap: { map: [''] },
};

/** For each kind, forms that soon end and forms that nest. The first is the simplest. */
export const EXPRESSIONS = {
  word: { plain: quoted(WORDS) },
  key: { plain: quoted(KEYS) },
  number: { plain: NUMBERS.map(String) },
  truth: { plain: ['true', 'false'] },
  equals: { plain: ['==', '==', '!='] },
  compares: { plain: ['==', '!=', '<', '<=', '>', '>='] },
  and: { plain: ['&&', '||'] },
  not: { plain: ['', '!'] },
  matches: { plain: ['HasPrefix', 'HasSuffix', 'Contains', 'EqualFold'] },
  string: {
    plain: ['$word', '~s:string', '~m:map[$key]'],
    nested: [
      'strings.ToLower($string)',
      'strings.TrimSpace($string)',
      'strings.TrimPrefix($string, $word)',
      'strings.ReplaceAll($string, "-", "")',
      'strings.Split($string, ",")[0]',
      '($string + $word)',
      'fmt.Sprintf("%s-%d", $string, $int)',
      'strconv.Itoa($int)',
      'cmp.Or($string, $string)',
      'ptr.Deref(~p:stringPointer, $word)',
      '~m:map[$string]',
      'map[string]string{"a": $word, "web": $word}[$string]',
      '~f:rewrite($string)',
      '~f:rewrite($string)',
      '~o:options.describe()',
    ],
  },
  int: {
    plain: ['$number', '~n:int', 'len($strings)', 'len($ports)', 'len(~m:map)', 'len(~s:set)', '~s:k8sSet.Len()'],
    nested: [
      '($int + $int)',
      '($int - $int)',
      '($int * 2)',
      '($int / 2)',
      '($int % 2)',
      'min($int, $int)',
      'max($int, $number)',
      'len($string)',
      'int(ptr.Deref(~p:intPointer, $number))',
      'slices.Index($strings, $string)',
      'strings.Index($string, $word)',
      '~c:counts[$string]',
    ],
  },
  bool: {
    plain: [
      '$truth',
      '$not~b:bool',
      '(~s:string $equals $word)',
      '(~s:string $equals $word)',
      '($string $equals $string)',
      '(~n:int $compares $number)',
      '($int $compares $int)',
      '$not~s:set[$string]',
      '~s:k8sSet.Has($string)',
      '(~e:error $equals nil)',
    ],
    nested: [
      '($bool $and $bool)',
      '($bool $and $bool)',
      '($bool $and $bool $and $bool)',
      '!$bool',
      '($bool $equals $bool)',
      '($string $compares $string)',
      '($int $compares $int)',
      'strings.$matches($string, $word)',
      'slices.Contains($strings, $string)',
      'slices.ContainsFunc($ports, func(#p:port api.Port) bool { return $bool })',
      '(~p:stringPointer $equals nil)',
      '(~p:stringPointer != nil && *#p $equals $string)',
      '(~p:boolPointer == nil || $not*#p)',
      '(~p:intPointer != nil && int(*#p) $compares $int)',
      '(~t:tls != nil && (#t.Strict $and #t.Secret $equals $word))',
      '(len(~l:strings) > 0 && #l[0] $equals $string)',
      '(len(~l:ports) > 1 && #l[len(#l)-1].Name $equals #l[1].Name)',
      '(~m:map $equals nil)',
      '(~l:strings $equals nil)',
      '~s:k8sSet.HasAny($strings...)',
      '~s:k8sSet.HasAll($word, $string)',
      '~f:test($string)',
      '~f:test($string)',
      '~f:serviceTest(svc, $string)',
      '~f:serviceTest(svc, $string)',
      '~f:portTest(~p:port)',
      '~f:matcher.matches($string)',
    ],
  },
  strings: {
    plain: ['[]string{"a", "b"}', '~l:strings'],
    nested: [
      '[]string{$word, $string, $word}',
      'strings.Split($string, ",")',
      'strings.Fields($string)',
      '~l:strings[min(1, len(#l)):]',
      'slices.Concat(svc.Finalizers, $strings)',
      'slices.Sorted(maps.Keys(~m:map))',
      'slices.Compact(slices.Clone($strings))',
      'sets.List(~s:k8sSet)',
      '~f:collect(svc)',
    ],
  },
  ports: { plain: ['[]api.Port{{Name: "a", Port: 2}}', '~l:ports'], nested: ['~f:filter($ports)'] },
  error: { plain: ['nil', 'errors.New("refused")', 'fmt.Errorf("bad %s", $string)', '~e:error'] },
};

/** Text that shows all that a variable holds, so that a wrong value anywhere reaches the answer. */
export const SUMMARIES = {
  string: '#',
  int: 'strconv.Itoa(#)',
  bool: 'strconv.FormatBool(#)',
  error: 'strconv.FormatBool(# == nil)',
  list: 'strings.Join(#, ",")',
  portList: 'strconv.Itoa(len(#))',
  set: 'fmt.Sprintf("%d %t", len(#), #["a"])',
  k8sSet: 'fmt.Sprintf("%d %t", #.Len(), #.Has("a"))',
  counts: 'fmt.Sprintf("%d %d", len(#), #["a"])',
  ownMap: 'fmt.Sprintf("%d %s", len(#), #["a"])',
  stringPointer: 'ptr.Deref(#, "nil")',
  port: '#.Name + #.Protocol',
  options: '#.describe()',
  optionsPointer: '#.describe()',
};

/** Declarations that every program has. */
export const SHARED = `
type limits struct{ class string }
type options struct {
	mode   string
	size   int
	public bool
	limits limits
}

func (o options) describe() string { return fmt.Sprintf("%s %d %t %s", o.mode, o.size, o.public, o.limits.class) }
func (o options) withMode(mode string) options { o.mode = mode; return o }
func (o *options) grow(by int) { o.size += by }

type matcher interface{ matches(string) bool }
type exactly string
type prefixed struct{ prefix string }

func (e exactly) matches(s string) bool { return s == string(e) }
func (p *prefixed) matches(s string) bool { return strings.HasPrefix(s, p.prefix) }
`;
