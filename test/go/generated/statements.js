// The statements and functions of generated programs. generate.js explains the notation.

/** The variables that a function works on. */
export const STATE = [
  '#x:bool := $truth',
  'var #x:bool, #y:bool, #z:bool bool',
  'var #x:int int',
  '#x:int := $int',
  'var #x:string string',
  '#x:string := $string',
  'var #x:error error',
  'var #x:list []string',
  '#x:list := slices.Clone($strings)',
  'var #x:portList []api.Port',
  '#x:set := map[string]bool{}',
  '#x:k8sSet := sets.New[string]($word)',
  '#x:counts := map[string]int{}',
  '#x:ownMap := map[string]string{"a": $word}',
  'var #x:stringPointer *string',
  'var #x:port api.Port',
  '#x:options := options{mode: $string, size: $number}',
  '#x:optionsPointer := &options{public: $bool}',
];

export const DECLARATIONS = [
  '#x:string := $string',
  '#x:bool := $bool',
  '#x:int := $int',
  '#x:string, #ok:bool := ~m:map[$key]',
  '#x:string, #y:string, #ok:bool := strings.Cut($string, ",")',
  '#x:int, #err:error := strconv.Atoi($string)',
  '#x:bool, #err:error := strconv.ParseBool($string)',
  '#d, #err:error := time.ParseDuration($string)\n#x:bool := #d $compares time.Minute',
  '#x:int, #err:error := ~f:parse(svc, $key)',
  '#x:k8sSet := sets.New($strings...)',
  'var #x:matcher matcher = exactly($word)\nif $bool {\n#x = &prefixed{$word}\n}',
  '#x:list := slices.Clone($strings)\nsort.Strings(#x)',
  '#x:list := slices.DeleteFunc(slices.Clone($strings), func(#s:string string) bool { return $bool })',
  '#x:list := make([]string, len(~l:ports))\nfor #i:index, #p:port := range #l {\n#x[#i] = $string\n}',
  'var #x:list []string\nfor #k := range ~m:map {\n#x = append(#x, #k)\n}\nsort.Strings(#x)',
  // Copies and aliases.
  '#x:options := ~o:options',
  '#x:options := *~o:optionsPointer',
  '#x:options := ~o:options.withMode($string)',
  '#x:optionsPointer := &@o:options',
  '#x:optionsPointer := @o:optionsPointer',
  '#x:port := ~p:port',
  '#x:set := @s:set',
  '#x:ownMap := @m:ownMap',
  '#x:ownMap := maps.Clone(~m:ownMap)',
  '#x:stringPointer := &@s:string',
  '#x:ports := $ports',
  '#x:strings := $strings',
  // Closures.
  '#f:test := func(#s:string string) bool {\n$boolFunction\n}',
  '#f:rewrite := func(#s:string string) string {\n$stringFunction\n}',
  '#f:action := func(#s:string string) {\n$procedure\n}\n#f($string)',
];

export const UPDATES = [
  '@x:bool = $truth',
  '@x:bool = true',
  '@x:bool = $bool',
  '@x:bool = #x $and $bool',
  '@x:int++',
  '@x:int += $int',
  '@x:int = $int',
  '@x:string = $string',
  '@x:string = $string',
  '@x:string += $word',
  '@x:string, @y:string = #y, #x',
  '@x:error = $error',
  '@x:error = errors.Join(#x, $error)',
  '@x:list = append(#x, $string)',
  '@x:list = append(#x, $string)',
  '@x:list = append([]string{$string}, #x...)',
  'if len(@x:list) > 0 {\n#x = #x[1:]\n}',
  'if len(@x:list) > 0 {\n#x[len(#x)-1] = $string\n}',
  '@x:portList = append(#x, ~p:port)',
  '@x:set[$string] = $truth',
  '@x:set[$string] = true',
  'delete(@x:set, $string)',
  '@x:k8sSet.Insert($string)',
  '@x:k8sSet.Delete($string)',
  '@x:counts[$string]++',
  '@x:ownMap[$string] = $string',
  'delete(@x:ownMap, $string)',
  'maps.Copy(@x:ownMap, ~m:map)',
  '@x:stringPointer = ~p:stringPointer',
  '@x:stringPointer = ptr.To($string)',
  '@x:port = ~p:port',
  '@x:options = ~o:options',
  '@x:options.grow($int)',
  '@x:optionsPointer.grow($int)',
  '~f:action($string)',
  '~f:apply(&@o:options, $string)',
  '~f:apply(@o:optionsPointer, $string)',
  '~f:lookUp(~m:map, $key, &@s:string)',
];

/** What may change memory that another function sees. */
export const WRITES = [
  'if ~p:stringPointer != nil {\n*#p = $string\n}',
  'if svc.Labels == nil {\nsvc.Labels = map[string]string{}\n}\nsvc.Labels[$key] = $string',
  'delete(svc.Annotations, $key)',
  'svc.Spec.Type = $string',
  'if svc.Spec.TLS == nil {\nsvc.Spec.TLS = &api.TLS{Strict: $truth}\n}',
  'for #i := range ~l:ports {\nif #l[#i].Protocol == $word {\n#l[#i].Protocol = $word\n}\n}',
];

export const BRANCHES = [
  'if $bool {\n$block\n}',
  'if $bool {\n$block\n}',
  'if $bool {\n$update\n}',
  'if $bool {\n$update\n}',
  'if $bool {\n$jump\n}',
  'if $bool {\n$jump\n}',
  'if $bool {\n$update\n$jump\n}',
  'if $bool {\n$block\n} else {\n$block\n}',
  'if $bool {\n$update\n} else if $bool {\n$update\n} else {\n$jump\n}',
  'if #v:string, #ok := ~m:map[$key]; $not#ok {\n$block\n}',
  'if _, #ok := ~s:set[$string]; $not#ok {\n$block\n}',
  'if #n:int, #err := strconv.Atoi($string); #err $equals nil {\n$block\n}',
  'if #n:int, #err := ~f:parse(svc, $key); #err != nil {\n$jump\n} else {\n$block\n}',
  'if ~p:stringPointer != nil {\n#v:string := *#p\n$block\n}',
  'if ~t:tls != nil {\n#v:string, #b:bool := #t.Secret, #t.Strict\n$block\n}',
  'if len(~l:ports) > 0 {\n#p:port := #l[0]\n$block\n}',
  'switch $string {\ncase "a":\n$block\ncase "b", "web":\n$block\n}',
  'switch $string {\ncase "a":\n$update\ncase "b":\n$update\ncase "web":\n$update\ndefault:\n$jump\n}',
  'switch $int {\ncase 0:\n$update\nfallthrough\ncase 1, 2:\n$block\ndefault:\n$update\n}',
  'switch {\ncase $bool:\n$block\ncase $bool:\nif $bool {\nbreak\n}\n$update\n}',
];

export const LOOPS = [
  '#label:label:\nfor _, #p:port := range $ports {\n$loop\n}',
  '#label:label:\nfor _, #p:port := range $ports {\n$loop\n}',
  '#label:label:\nfor _, #r:rule := range svc.Spec.Rules {\n$loop\n}',
  '#label:label:\nfor _, #r:rule := range svc.Spec.Rules {\nfor _, #s:string := range #r.Paths {\n$loop\n}\n}',
  '#label:label:\nfor _, #s:string := range $strings {\n$loop\n}',
  '#label:label:\nfor #i:index, #s:string := range $strings {\n$loop\n}',
  'for _, #k:string := range []string{$key, $key, $key} {\n$loop\n}',
  'for #i:index := range svc.Spec.Ports {\n#p:portPointer := &svc.Spec.Ports[#i]\n$loop\n}',
  'for #i:index := 0; #i < len(svc.Spec.Hosts); #i++ {\n#s:string := svc.Spec.Hosts[#i]\n$loop\n}',
  'for #i:index := len(svc.Spec.Ports) - 1; #i >= 0; #i-- {\n#p:port := svc.Spec.Ports[#i]\n$loop\n}',
  'for #i:index := 1; #i < len(svc.Finalizers); #i += 2 {\n#s:string := svc.Finalizers[#i-1]\n$loop\n}',
  'for #i:index := range min($int, 5) {\n$loop\n}',
  'for #rest := svc.Spec.Hosts; len(#rest) > 0; #rest = #rest[1:] {\n#s:string := #rest[0]\n$loop\n}',
  '#i := 0\nfor {\nif #i++; #i > len(svc.Spec.Hosts) {\nbreak\n}\n#s:string := svc.Spec.Hosts[#i-1]\n$loop\n}',
  'for #k:string, #v:string := range ~m:map {\n$mapLoop\n}',
  'for #k:string, #v:string := range svc.Spec.Selector {\nif svc.Labels[#k] $equals #v {\n$mapLoop\n}\n}',
  'for #k:string := range ~s:set {\n$mapLoop\n}',
];

/** Idioms that leave a result behind, for the statements after them. */
export const SEARCHES = [
  'var #a:bool, #b:bool, #c:bool bool\nfor _, #p := range $ports {\nswitch #p.Protocol {\ncase "a":\n#a = true\n' +
    'case "b":\n#b = true\ndefault:\n#c = true\n}\n}\nif #a && #b && $not#c {\n$jump\n}',
  'var #best *api.Port\nfor #i := range ~l:ports {\nif #best == nil || #l[#i].Port $compares #best.Port {\n' +
    '#best = &#l[#i]\n}\n}\n#x:string := $word\nif #best != nil {\n#x = #best.Name\n}',
  '#seen:set := map[string]bool{}\nvar #x:list []string\nfor _, #s := range $strings {\nif #seen[#s] {\ncontinue\n}\n' +
    '#seen[#s] = true\n#x = append(#x, #s)\n}',
  '#groups := map[string][]int{}\nfor _, #p := range $ports {\n#groups[#p.Name] = append(#groups[#p.Name], #p.Port)\n}\n' +
    '#x:int := len(#groups[$word])',
  '#x:list := slices.Clone($strings)\n#kept := #x[:0]\nfor _, #s := range #x {\nif #s $equals $word {\n' +
    '#kept = append(#kept, #s)\n}\n}\n#x = #kept',
  '#x:portList := slices.Clone($ports)\nsort.SliceStable(#x, func(i, j int) bool { return #x[i].Port < #x[j].Port })',
  'var #text strings.Builder\nfor _, #s := range $strings {\n#text.WriteString(#s + $word)\n}\n#x:string := #text.String()',
];

export const JUMPS = {
  loop: ['break', 'continue', 'continue', 'break ~l:label', 'continue ~l:label'],
  string: ['return $string', 'return $word'],
  bool: ['return $bool', 'return $truth'],
  int: ['return $int'],
  '(string, error)': ['return $string, nil', 'return $string, $error', 'return "", errors.New("refused")'],
  '(int, error)': ['return $int, nil', 'return $int, $error'],
  '': ['return'],
};

/** A use of each kind of helper, so that none is dead code. */
export const CALLS = {
  test: ['#x:bool := ~f:test($string)', 'for _, #s:string := range $strings {\nif ~f:test(#s) {\n$loop\n}\n}'],
  rewrite: ['#x:string := ~f:rewrite($string)'],
  portTest: ['for _, #p:port := range $ports {\nif $not~f:portTest(#p) {\n$loop\n}\n}'],
  serviceTest: ['#x:bool := ~f:serviceTest(svc, $string)', 'if ~f:serviceTest(svc, $string) {\n$block\n}'],
  parse: ['#x:int, #err:error := ~f:parse(svc, $key)'],
  filter: ['#x:portList := ~f:filter($ports)'],
  collect: ['#x:list := ~f:collect(svc)'],
  apply: ['var #x:options options\nfor _, #s := range $strings {\n~f:apply(&#x, #s)\n}'],
  lookUp: ['#x:string := $word\n~f:lookUp(~m:map, $key, &#x)'],
};

export const HELPERS = [
  'func #f:test(#s:string string) bool {\n$boolFunction\n}',
  'func #f:rewrite(#s:string string) string {\n$stringFunction\n}',
  'func #f:portTest(#p:port api.Port) bool {\n$boolFunction\n}',
  'func #f:serviceTest(svc *api.Service, #s:string string) bool {\n$boolFunction\n}',
  'func #f:parse(svc *api.Service, #key:string string) (int, error) {\n#text, #ok := svc.Annotations[#key]\n' +
    'if !#ok {\nreturn $number, nil\n}\n#n:int, #err := strconv.Atoi(#text)\nif #err != nil {\n' +
    'return 0, fmt.Errorf("%s: %w", #key, #err)\n}\n$parseFunction\n}',
  'func #f:filter(#all []api.Port) (#kept []api.Port) {\nfor _, #p:port := range #all {\nif $bool {\n' +
    '#kept = append(#kept, #p)\n}\n}\nreturn\n}',
  'func #f:collect(svc *api.Service) []string {\nvar #all []string\nfor _, #r:rule := range svc.Spec.Rules {\n' +
    'if $bool {\n#all = append(#all, #r.Paths...)\n}\n}\nreturn #all\n}',
  'func #f:apply(#o:optionsPointer *options, #s:string string) {\nif $bool {\n#o.mode += #s\n}\n$procedure\n}',
  'func #f:lookUp(#m map[string]string, #key string, #into *string) {\nif #v:string, #ok := #m[#key]; #ok {\n' +
    '*#into = $string\n}\n}',
  'func #f:rewrite(#s:string string) (#out string) {\ndefer func() {\nif #out $equals $word {\n#out = $word\n}\n}()\n' +
    '$stringFunction\n}',
];
