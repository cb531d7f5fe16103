# The inputs of each controller decision that our policies mirror, strongest first.
# `pinledger sync` records the facts. Statuses, reasons, evidence and comments are ours, and are kept.
version: 1
analyser: 4
chart: aws-load-balancer-controller
preset: aws-load-balancer-controller@cbfff38b
versions:
  3.5.0:
    digest: sha256:8a06d59c6efdd12514827503afb94f93af64bf45631c0a767d49d66a5058b5a9
    ref: v3.5.0
    commit: 11eb202c97e4ae2ee45e0658c4cde9a4b59f33d4
decisions:
  service-scheme:
    entry: pkg/service:defaultModelBuildTask.buildLoadBalancerScheme
    accepted:
      - {ref: v3.5.0, commit: 11eb202c97e4ae2ee45e0658c4cde9a4b59f33d4}
    symbols:
      annotation:service.beta.kubernetes.io/aws-load-balancer-scheme:
        status: read
        policy: service-subnets
        object: Service
        values: [internal, internet-facing]
      annotation:service.beta.kubernetes.io/aws-load-balancer-internal:
        status: read
        policy: service-subnets
        object: Service
      lookup:ListLoadBalancers:
        status: unread
        reason: Admission cannot ask AWS, so the policy assumes the default scheme only when a Service is created.
        values: [internal, internet-facing]
      flag:default-load-balancer-scheme:
        status: read
        policy: service-subnets
        default: internal
        value: internal
  ingress-scheme:
    entry: pkg/ingress:defaultModelBuildTask.buildLoadBalancerScheme
    accepted:
      - {ref: v3.5.0, commit: 11eb202c97e4ae2ee45e0658c4cde9a4b59f33d4}
    symbols:
      field:IngressClassParams.spec.scheme:
        status: unread
        reason: The chart creates the only class parameters, and an assertion holds that they set no scheme.
        values: [internal, internet-facing]
      annotation:alb.ingress.kubernetes.io/scheme:
        status: read
        policy: ingress-subnets
        object: Ingress
        values: [internal, internet-facing]
      flag:default-load-balancer-scheme:
        status: read
        policy: ingress-subnets
        default: internal
        value: internal
  service-owner:
    entry: pkg/service:defaultServiceUtils.IsServiceSupported
    accepted:
      - {ref: v3.5.0, commit: 11eb202c97e4ae2ee45e0658c4cde9a4b59f33d4}
    symbols:
      field:Service.metadata.deletionTimestamp:
        status: read
        policy: service-subnets
      gate:ServiceTypeLoadBalancerOnly:
        status: unread
        reason: Off in every cluster. Turning it on is a value-drift finding.
        default: 'false'
        value: 'false'
      field:Service.spec.type:
        status: unread
        reason: Consulted only when ServiceTypeLoadBalancerOnly is on.
        values: [LoadBalancer]
      field:Service.spec.loadBalancerClass:
        status: read
        policy: service-subnets
      flag:load-balancer-class:
        status: read
        policy: service-subnets
        default: service.k8s.aws/nlb
        value: service.k8s.aws/nlb
      annotation:service.beta.kubernetes.io/aws-load-balancer-type:
        status: read
        policy: service-subnets
        object: Service
        values: [external, nlb-ip]
      annotation:service.beta.kubernetes.io/aws-load-balancer-nlb-target-type:
        status: read
        policy: service-subnets
        object: Service
        values: [instance, ip]
