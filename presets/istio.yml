chart: istiod
source: https://github.com/istio/istio
decisions:
  sidecar-injection: pkg/kube/inject:injectRequired
