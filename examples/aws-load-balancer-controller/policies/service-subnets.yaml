apiVersion: policies.kyverno.io/v1
kind: MutatingPolicy
metadata:
  name: service-subnets
  annotations:
    policies.kyverno.io/description: >-
      Gives each Service the private or the public subnets, by the scheme that the AWS Load Balancer Controller will
      compute for it.
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [''], apiVersions: [v1], resources: [services], operations: [CREATE, UPDATE] }
  variables:
    - name: settings
      expression: resource.Get('v1', 'configmaps', 'kube-system', 'load-balancer-subnets').data
    - name: annotations
      expression: object.metadata.?annotations.orValue({})
    - name: class
      expression: object.spec.?loadBalancerClass.orValue('')
    - name: lbType
      expression: variables.annotations[?'service.beta.kubernetes.io/aws-load-balancer-type'].orValue('')
    - name: targetType
      expression: variables.annotations[?'service.beta.kubernetes.io/aws-load-balancer-nlb-target-type'].orValue('')
    - name: legacyInternal
      expression: variables.annotations[?'service.beta.kubernetes.io/aws-load-balancer-internal']
    # The legacy annotation is a Go bool, in any of its spellings.
    - name: legacyScheme
      expression: >-
        variables.legacyInternal.optMap(flag,
          flag in ['true', 'True', 'TRUE', 't', 'T', '1'] ? 'internal'
          : flag in ['false', 'False', 'FALSE', 'f', 'F', '0'] ? 'internet-facing'
          : 'invalid')
    - name: statedScheme
      expression: variables.annotations[?'service.beta.kubernetes.io/aws-load-balancer-scheme'].or(variables.legacyScheme)
    - name: scheme
      expression: variables.statedScheme.orValue('internal')
  matchConditions:
    - name: adopt-mode
      expression: variables.settings.mode == 'adopt'
    - name: not-being-deleted
      expression: '!has(object.metadata.deletionTimestamp)'
    # A class settles whose Service it is. Without one, the type annotations do.
    - name: owned
      expression: >-
        variables.class == 'service.k8s.aws/nlb' || variables.class == '' && (
          variables.lbType == 'nlb-ip' || variables.lbType == 'external' && variables.targetType in ['ip', 'instance'])
    - name: names-no-subnets
      expression: variables.annotations[?'service.beta.kubernetes.io/aws-load-balancer-subnets'].orValue('') == ''
    # With neither annotation, a load balancer that exists keeps its scheme, which only AWS knows.
    - name: new-or-stated
      expression: request.operation == 'CREATE' || variables.statedScheme.hasValue()
    - name: valid-scheme
      expression: variables.scheme in ['internal', 'internet-facing']
  mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: >-
          Object{metadata: Object.metadata{annotations: {
            'service.beta.kubernetes.io/aws-load-balancer-subnets':
              string(variables.scheme == 'internal' ? variables.settings.private : variables.settings.public)
          }}}
