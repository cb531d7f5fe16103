chart: linkerd-control-plane
source: https://github.com/linkerd/linkerd2
decisions:
  injection-disabled: pkg/inject:Report.disabledByAnnotation
