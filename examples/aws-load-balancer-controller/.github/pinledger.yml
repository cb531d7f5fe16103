version: 1
kyverno: '1.17'
ledgers:
  lb-scheme:
    preset: aws-load-balancer-controller
    policies: [policies/*.yaml]
    tests: [policies/tests]
    minTests: 23
    values: { clusterName: example }
    assert:
      # That webhook gives classless Services the controller's class, so the policy would see them too early to tell.
      - description: There is no Service mutating webhook
        query: "[?kind=='MutatingWebhookConfiguration'].webhooks[].rules[].resources[] | contains(@, 'services')"
        equals: false
      # They would beat an Ingress's annotations, and the policy does not look them up.
      - description: The class parameters set no scheme, group or subnets
        query: "length([?kind=='IngressClassParams' && (spec.scheme || spec.group || spec.subnets)])"
        equals: 0
    mirrors:
      service:
        policy: service-subnets
        resources:
          - &settings
            apiVersion: v1
            kind: ConfigMap
            metadata: { name: load-balancer-subnets, namespace: kube-system }
            data: { mode: adopt, private: subnet-0a1, public: subnet-0b1 }
        expect:
          - object: metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-subnets"
            result: unchanged
          - { when: { service-owner: 'false' }, result: unchanged }
          - { when: { service-scheme: error }, result: unchanged }
          - when: { service-scheme: internal }
            sets: { 'metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-subnets"': subnet-0a1 }
          - when: { service-scheme: internet-facing }
            sets: { 'metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-subnets"': subnet-0b1 }
      ingress:
        policy: ingress-subnets
        base: { spec: { ingressClassName: alb } }
        resources: [*settings]
        expect:
          - { object: "spec.ingressClassName != 'alb'", result: unchanged }
          - { object: metadata.annotations."alb.ingress.kubernetes.io/subnets", result: unchanged }
          # Another member of the group may set the scheme.
          - { object: metadata.annotations."alb.ingress.kubernetes.io/group.name", result: unchanged }
          - { when: { ingress-scheme: error }, result: unchanged }
          - when: { ingress-scheme: internal }
            sets: { 'metadata.annotations."alb.ingress.kubernetes.io/subnets"': subnet-0a1 }
          - when: { ingress-scheme: internet-facing }
            sets: { 'metadata.annotations."alb.ingress.kubernetes.io/subnets"': subnet-0b1 }
