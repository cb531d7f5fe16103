source: https://github.com/kubernetes/ingress-gce
decisions:
  l4-internal: pkg/l4/annotations:WantsL4ILB
  l4-external: pkg/l4/annotations:WantsL4NetLB
  l4-neg-backends: pkg/l4/controllers:L4NetLBController.shouldUseNEGBackends
  ingress-neg: pkg/controller/translator:maybeEnableNEG
