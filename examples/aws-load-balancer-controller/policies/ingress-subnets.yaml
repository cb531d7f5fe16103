apiVersion: policies.kyverno.io/v1
kind: MutatingPolicy
metadata:
  name: ingress-subnets
  annotations:
    policies.kyverno.io/description: >-
      Gives each Ingress the private or the public subnets, by the scheme that the AWS Load Balancer Controller will
      compute for it.
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [ingresses], operations: [CREATE, UPDATE] }
  variables:
    - name: settings
      expression: resource.Get('v1', 'configmaps', 'kube-system', 'load-balancer-subnets').data
    - name: annotations
      expression: object.metadata.?annotations.orValue({})
    - name: scheme
      expression: variables.annotations[?'alb.ingress.kubernetes.io/scheme'].orValue('internal')
  matchConditions:
    - name: adopt-mode
      expression: variables.settings.mode == 'adopt'
    - name: owned
      expression: object.spec.?ingressClassName.orValue('') == 'alb'
    # Any member of a group can set its scheme, and the other members are not in this request.
    - name: in-no-group
      expression: variables.annotations[?'alb.ingress.kubernetes.io/group.name'].orValue('') == ''
    - name: names-no-subnets
      expression: variables.annotations[?'alb.ingress.kubernetes.io/subnets'].orValue('') == ''
    - name: valid-scheme
      expression: variables.scheme in ['internal', 'internet-facing']
  mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: >-
          Object{metadata: Object.metadata{annotations: {
            'alb.ingress.kubernetes.io/subnets':
              string(variables.scheme == 'internal' ? variables.settings.private : variables.settings.public)
          }}}
