apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata:
  name: load-balancer-subnets
policies: [../service-subnets.yaml, ../ingress-subnets.yaml]
resources: [resources.yaml]
context: adopt.yaml
results:
  # Whose Service it is: deletion, then the class, then the type annotations.
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [being-deleted]
    result: skip
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [our-class]
    patchedResources: patched.yaml # private
    result: pass
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [other-class]
    result: skip
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [type-nlb-ip]
    patchedResources: patched.yaml # private
    result: pass
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [external-ip]
    patchedResources: patched.yaml # private
    result: pass
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [external-instance]
    patchedResources: patched.yaml # private
    result: pass
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [external-without-target]
    result: skip
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [in-tree-nlb]
    result: skip

  # A Service's scheme: the annotation, then the legacy bool, then the default.
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [scheme-public]
    patchedResources: patched.yaml # public
    result: pass
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [scheme-beats-legacy]
    patchedResources: patched.yaml # private
    result: pass
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [scheme-unknown]
    result: skip
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [legacy-false]
    patchedResources: patched.yaml # public
    result: pass
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [legacy-true]
    patchedResources: patched.yaml # private
    result: pass
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [legacy-zero]
    patchedResources: patched.yaml # public
    result: pass
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [legacy-not-a-bool]
    result: skip

  # An Ingress's scheme: the annotation, then the default.
  - policy: ingress-subnets
    isMutatingPolicy: true
    kind: Ingress
    resources: [ingress-public]
    patchedResources: patched.yaml # public
    result: pass
  - policy: ingress-subnets
    isMutatingPolicy: true
    kind: Ingress
    resources: [ingress-default]
    patchedResources: patched.yaml # private
    result: pass

  # What is left alone.
  - policy: ingress-subnets
    isMutatingPolicy: true
    kind: Ingress
    resources: [other-ingress-class]
    result: skip
  - policy: ingress-subnets
    isMutatingPolicy: true
    kind: Ingress
    resources: [grouped]
    result: skip
  - policy: ingress-subnets
    isMutatingPolicy: true
    kind: Ingress
    resources: [ingress-with-subnets]
    result: skip
  - policy: service-subnets
    isMutatingPolicy: true
    kind: Service
    resources: [service-with-subnets]
    result: skip
---
apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata:
  name: not-in-adopt-mode
policies: [../service-subnets.yaml, ../ingress-subnets.yaml]
resources: [discovered.yaml]
context: discover.yaml
results:
  - { policy: service-subnets, isMutatingPolicy: true, kind: Service, resources: [our-class], result: skip }
  - { policy: ingress-subnets, isMutatingPolicy: true, kind: Ingress, resources: [ingress-default], result: skip }
