import { Analyser } from '../../src/derive/analyser.js';
import { rankCandidates } from '../../src/derive/candidates.js';
import { host, sourceOf } from './controller.js';

const source = sourceOf({
  'go.mod': 'module example.com/c\n',
  'main.go': `package main
import (certs "example.org/api/v1"; corev1 "k8s.io/api/core/v1"; networking "k8s.io/api/networking/v1")
func hosts(annotations map[string]string) []string { return split(annotations["x.io/host"]) }
func forIngress(ing *networking.Ingress) []string { return append(hosts(ing.Annotations), ing.Name) }
func forService(svc *corev1.Service) []string { return append(hosts(svc.Annotations), svc.Name) }
func viaAnnotation(svc *corev1.Service) string { return svc.Annotations["x.io/mode"] }
func mode(svc *corev1.Service) string { return or(viaAnnotation(svc), "slow") }
func lifetime(crt *certs.Certificate) int { return crt.Spec.Duration }
func outlives(a, b *certs.Certificate) bool { return a.Spec.Duration > b.Spec.Duration }
func timeout(job *certs.Job) int { return job.Spec.Duration }`,
});

const ranked = (interest) =>
  rankCandidates(new Analyser(host, source), { readers: {}, fields: [], kinds: [], ...interest }).map(
    ({ entry }) => entry,
  );

test.each([
  ['Ingress', '.:forIngress'],
  ['services', '.:forService'],
])('a policy on %s gets the caller for that kind, and none for another', (kind, entry) => {
  expect(ranked({ readers: { 'x.io/host': ['.:hosts'] }, kinds: [kind] })).toEqual([entry, '.:hosts']);
});

test('a helper gives way to the one caller that adds a fallback', () => {
  expect(ranked({ readers: { 'x.io/mode': ['.:viaAnnotation'] }, kinds: ['Service'] })).toEqual(['.:mode']);
});

test('a field counts only on a kind that is matched, and less where two objects are compared', () => {
  expect(ranked({ fields: ['duration'], kinds: ['Certificate'] })).toEqual(['.:lifetime', '.:outlives']);
});
