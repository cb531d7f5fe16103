apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: load-balancer-subnets
  annotations:
    policies.kyverno.io/description: >-
      Gives each load balancer the private or the public subnets, by the scheme that the AWS Load Balancer Controller
      will compute for it.
spec:
  background: false
  rules:
    - name: service
      match:
        any:
          - resources:
              kinds: [Service]
              operations: [CREATE, UPDATE]
      context:
        - name: settings
          configMap: { name: load-balancer-subnets, namespace: kube-system }
        - name: class
          variable:
            jmesPath: request.object.spec.loadBalancerClass
            default: ''
        - name: type
          variable:
            jmesPath: request.object.metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-type"
            default: ''
        - name: targetType
          variable:
            jmesPath: request.object.metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-nlb-target-type"
            default: ''
        - name: legacyInternal
          variable:
            jmesPath: request.object.metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-internal"
            default: false
        # A class settles whose Service it is. Without one, the type annotations do.
        - name: owned
          variable:
            jmesPath: >-
              class == 'service.k8s.aws/nlb'
              || (class == '' && (type == 'nlb-ip' || (type == 'external' && contains(['ip', 'instance'], targetType))))
        # The legacy annotation is a Go bool, in any of its spellings. With neither annotation, a load balancer that
        # exists keeps its scheme, which only AWS knows; so the default applies to new Services alone.
        - name: legacyScheme
          variable:
            jmesPath: >-
              (contains(['true', 'True', 'TRUE', 't', 'T', '1'], legacyInternal) && 'internal')
              || (contains(['false', 'False', 'FALSE', 'f', 'F', '0'], legacyInternal) && 'internet-facing')
              || ((legacyInternal != `false` || request.operation != 'CREATE') && 'unknown')
              || 'internal'
        # To the controller an empty annotation is an error, and not an absent one, so `||` would be wrong here.
        - name: scheme
          variable:
            jmesPath: >-
              not_null(request.object.metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-scheme", legacyScheme)
      preconditions:
        all:
          - { key: '{{ settings.data.mode }}', operator: Equals, value: adopt }
          - { key: "{{ request.object.metadata.deletionTimestamp || '' }}", operator: Equals, value: '' }
          - { key: '{{ owned }}', operator: Equals, value: true }
          - key: '{{ request.object.metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-subnets" || '''' }}'
            operator: Equals
            value: ''
          # AnyIn would take a scheme of "*" for a wildcard.
          - { key: "{{ contains(['internal', 'internet-facing'], scheme) }}", operator: Equals, value: true }
      mutate:
        patchStrategicMerge:
          metadata:
            annotations:
              service.beta.kubernetes.io/aws-load-balancer-subnets: "{{ scheme == 'internal' && settings.data.private || settings.data.public }}"

    - name: ingress
      match:
        any:
          - resources:
              kinds: [Ingress]
              operations: [CREATE, UPDATE]
      context:
        - name: settings
          configMap: { name: load-balancer-subnets, namespace: kube-system }
        # The chart creates the class alb, with parameters of the same name.
        - name: classParams
          apiCall:
            urlPath: /apis/elbv2.k8s.aws/v1beta1/ingressclassparams/alb
        - name: scheme
          variable:
            jmesPath: >-
              not_null(classParams.spec.scheme, request.object.metadata.annotations."alb.ingress.kubernetes.io/scheme", 'internal')
      preconditions:
        all:
          - { key: '{{ settings.data.mode }}', operator: Equals, value: adopt }
          - { key: "{{ request.object.spec.ingressClassName || '' }}", operator: Equals, value: alb }
          # Any member of a group can set its scheme, and the other members are not in this request.
          - key: '{{ classParams.spec.group.name || request.object.metadata.annotations."alb.ingress.kubernetes.io/group.name" || '''' }}'
            operator: Equals
            value: ''
          - key: '{{ !(classParams.spec.subnets || request.object.metadata.annotations."alb.ingress.kubernetes.io/subnets") }}'
            operator: Equals
            value: true
          - { key: "{{ contains(['internal', 'internet-facing'], scheme) }}", operator: Equals, value: true }
      mutate:
        patchStrategicMerge:
          metadata:
            annotations:
              alb.ingress.kubernetes.io/subnets: "{{ scheme == 'internal' && settings.data.private || settings.data.public }}"
