import { load } from 'js-yaml';
import { emitYaml } from '../../src/yaml/emit.js';
import { checkout, CONFIG } from '../support/catalog.js';
import { commit, scratch } from '../support/scratch.js';

export const MODE = 'gate.example/mode';
export const OPEN = 'gate.example/open';

const CONTROLLER = `package gate

import (
	"context"
	"errors"
	"strconv"

	"example.org/outside"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type ObjectMeta struct {
	Name        string            \`json:"name"\`
	Annotations map[string]string \`json:"annotations,omitempty"\`
}

type Service struct {
	ObjectMeta \`json:"metadata"\`
}

func Mode(service *Service) (string, error) {
	if mode, ok := service.Annotations["${MODE}"]; ok {
		if mode == "public" || mode == "private" {
			return mode, nil
		}
		return "", errors.New("unknown mode")
	}
	if open, _ := strconv.ParseBool(service.Annotations["${OPEN}"]); open {
		return "public", nil
	}
	return "private", nil
}

func Zone(ctx context.Context, reader client.Client, service *Service) string {
	var zones ZoneList
	reader.List(ctx, &zones)
	if len(zones.Items) > 0 || service.Annotations["${MODE}"] == "public" {
		return "public"
	}
	return "private"
}

func Hashed(service *Service) string {
	return outside.Pick(service.Annotations["${MODE}"])
}

func HalfHashed(service *Service) string {
	if service.Annotations["${MODE}"] == "public" {
		return outside.Pick(service.Annotations["${OPEN}"])
	}
	return "private"
}

type ZoneList struct {
	Items []Service \`json:"items"\`
}
`;

const source = scratch();
commit(source, { 'go.mod': 'module example.com/gate\n\ngo 1.22\n', 'gate.go': CONTROLLER }, 'v1');

export const DENY_PUBLIC = [
  { when: { mode: 'public' }, result: 'deny' },
  { when: { mode: 'private' }, result: 'allow' },
  { when: { mode: 'error' }, result: 'any' },
];

const SPELLINGS = "['1', 't', 'T', 'true', 'True', 'TRUE']";
export const annotation = (key) => `request.object.metadata.annotations."${key}"`;
export const IS_OPEN = `contains(${SPELLINGS}, ${annotation(OPEN)} || '')`;
export const IS_PUBLIC = `not_null(${annotation(MODE)}, ${IS_OPEN} && 'public' || 'private') == 'public'`;
export const IS_PUBLIC_IN_CEL = `object.metadata.?annotations[?'${MODE}'].orValue(object.metadata.?annotations[?'${OPEN}'].orValue('') in ${SPELLINGS} ? 'public' : 'private') == 'public'`;

export const policyOf = (apiVersion, kind, spec) => ({ apiVersion, kind, metadata: { name: 'guard' }, spec });

export function clusterPolicy(rule) {
  const match = { any: [{ resources: { kinds: ['Service'] } }] };
  return policyOf('kyverno.io/v1', 'ClusterPolicy', { background: false, rules: [{ name: 'mode', match, ...rule }] });
}

export function denying(condition, rule = {}) {
  const conditions = { all: [{ key: `{{ ${condition} }}`, operator: 'Equals', value: true }] };
  return clusterPolicy({ validate: { failureAction: 'Enforce', message: 'No.', deny: { conditions } }, ...rule });
}

export const SERVICES = {
  matchConstraints: {
    resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['services'] }],
  },
};

/** A repository that pins the small controller above. With `null` it has no mirror. */
export function repository(policy, mirror = {}, entry = '.:Mode') {
  const ledger = {
    source,
    decisions: { mode: entry },
    pins: [{ file: 'version.yaml', path: 'tag' }],
    policies: ['policy.yaml'],
    tests: ['tests'],
    ...(mirror && { mirrors: { main: { policy: 'guard', expect: DENY_PUBLIC, ...mirror } } }),
  };
  const files = checkout({
    [CONFIG]: emitYaml({ version: 1, ledgers: { gate: ledger } }),
    'version.yaml': 'tag: v1\n',
    'policy.yaml': emitYaml(policy),
    'tests/.keep': '',
  });
  const setMirrors = (mirrors) => {
    const config = load(files.read(CONFIG));
    config.ledgers.gate.mirrors = mirrors;
    files.write(CONFIG, emitYaml(config));
  };
  return { ...files, setMirrors, lineAt: ({ file, line }) => files.read(file).split('\n')[line - 1] };
}
