apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata:
  name: load-balancer-subnets
policies: [../load-balancer-subnets.yaml]
resources: [resources.yaml]
variables: values.yaml
results:
  # Whose Service it is: deletion, then the class, then the type annotations.
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [being-deleted]
    result: skip
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [our-class]
    patchedResources: patched.yaml # private
    result: pass
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [other-class]
    result: skip
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [type-nlb-ip]
    patchedResources: patched.yaml # private
    result: pass
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [external-ip]
    patchedResources: patched.yaml # private
    result: pass
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [external-instance]
    patchedResources: patched.yaml # private
    result: pass
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [external-without-target]
    result: skip
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [in-tree-nlb]
    result: skip

  # A Service's scheme: the annotation, then the legacy bool, then an existing load balancer, then the default.
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [scheme-public]
    patchedResources: patched.yaml # public
    result: pass
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [scheme-beats-legacy]
    patchedResources: patched.yaml # private
    result: pass
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [scheme-unknown]
    result: skip
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [legacy-false]
    patchedResources: patched.yaml # public
    result: pass
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [legacy-true]
    patchedResources: patched.yaml # private
    result: pass
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [legacy-zero]
    patchedResources: patched.yaml # public
    result: pass
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [legacy-not-a-bool]
    result: skip
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [may-exist-in-aws]
    result: skip
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [updated-with-scheme]
    patchedResources: patched.yaml # public
    result: pass

  # An Ingress's scheme: the class parameters, then the annotation, then the default.
  - policy: load-balancer-subnets
    rule: ingress
    kind: Ingress
    resources: [params-beat-annotation]
    patchedResources: patched.yaml # public
    result: pass
  - policy: load-balancer-subnets
    rule: ingress
    kind: Ingress
    resources: [ingress-public]
    patchedResources: patched.yaml # public
    result: pass
  - policy: load-balancer-subnets
    rule: ingress
    kind: Ingress
    resources: [ingress-default]
    patchedResources: patched.yaml # private
    result: pass

  # What is left alone.
  - policy: load-balancer-subnets
    rule: ingress
    kind: Ingress
    resources: [other-ingress-class]
    result: skip
  - policy: load-balancer-subnets
    rule: ingress
    kind: Ingress
    resources: [grouped]
    result: skip
  - policy: load-balancer-subnets
    rule: ingress
    kind: Ingress
    resources: [grouped-by-params]
    result: skip
  - policy: load-balancer-subnets
    rule: ingress
    kind: Ingress
    resources: [ingress-with-subnets]
    result: skip
  - policy: load-balancer-subnets
    rule: ingress
    kind: Ingress
    resources: [subnets-in-params]
    result: skip
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [service-with-subnets]
    result: skip
  - policy: load-balancer-subnets
    rule: service
    kind: Service
    resources: [not-in-adopt-mode]
    result: skip
