chart: linkerd-control-plane
source: https://github.com/linkerd/linkerd2
container: proxy-injector
decisions:
  injection-disabled: pkg/inject:Report.disabledByAnnotation
