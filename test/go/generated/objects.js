// The object that generated programs decide on. They share a few words with it, so that their tests go both ways.

export const WORDS = ['a', 'a', 'a', 'b', 'b', 'web', 'web', '', 'true', '2', 'a,b', ' Web', 'a-é', '90s'];
export const KEYS = ['example.com/mode', 'example.com/size', 'a', 'b', 'web'];
export const NUMBERS = [0, 1, 1, 2, 2, 3, 4, 80];

export const API = `package api

type ObjectMeta struct {
	Name        string            \`json:"name"\`
	Labels      map[string]string \`json:"labels"\`
	Annotations map[string]string \`json:"annotations"\`
	Finalizers  []string          \`json:"finalizers"\`
}
type Port struct {
	Name        string  \`json:"name"\`
	Port        int     \`json:"port"\`
	Protocol    string  \`json:"protocol"\`
	AppProtocol *string \`json:"appProtocol"\`
}
type Rule struct {
	Host  string   \`json:"host"\`
	Paths []string \`json:"paths"\`
}
type TLS struct {
	Secret string \`json:"secretName"\`
	Strict bool   \`json:"strict"\`
}
type ServiceSpec struct {
	Type     string            \`json:"type"\`
	Paused   bool              \`json:"paused"\`
	Weight   int               \`json:"weight"\`
	Class    *string           \`json:"className"\`
	Enabled  *bool             \`json:"enabled"\`
	Replicas *int32            \`json:"replicas"\`
	TLS      *TLS              \`json:"tls"\`
	Hosts    []string          \`json:"hosts"\`
	Ports    []Port            \`json:"ports"\`
	Rules    []Rule            \`json:"rules"\`
	Selector map[string]string \`json:"selector"\`
}
type Service struct {
	ObjectMeta \`json:"metadata"\`
	Spec       ServiceSpec \`json:"spec"\`
}
`;

export function objectFrom(random) {
  const word = () => random.pick(WORDS);
  const number = () => random.pick(NUMBERS);
  const flag = () => random.chance(0.5);
  const maybe = (make) => (random.chance(0.75) ? make() : undefined);
  const list = (make) => (random.chance(0.9) ? random.some(0, 5, make) : undefined);
  const map = () => maybe(() => Object.fromEntries(random.some(0, 5, () => [random.pick(KEYS), word()])));
  const object = {
    kind: 'Service',
    metadata: { name: word(), labels: map(), annotations: map(), finalizers: list(word) },
    spec: {
      type: maybe(word),
      paused: maybe(flag),
      weight: maybe(number),
      className: maybe(word),
      enabled: maybe(flag),
      replicas: maybe(number),
      tls: maybe(() => ({ secretName: maybe(word), strict: maybe(flag) })),
      hosts: list(word),
      ports: list(() => ({ name: maybe(word), port: number(), protocol: word(), appProtocol: maybe(word) })),
      rules: list(() => ({ host: maybe(word), paths: list(word) })),
      selector: map(),
    },
  };
  return JSON.parse(JSON.stringify(object));
}
