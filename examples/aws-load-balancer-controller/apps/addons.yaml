apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: addons
  namespace: argocd
spec:
  goTemplate: true
  generators:
    - matrix:
        generators:
          - clusters: {}
          - list:
              elements:
                - chart: aws-load-balancer-controller
                  repository: https://aws.github.io/eks-charts
                  version: 3.5.0
  template:
    metadata:
      name: '{{ .name }}-{{ .chart }}'
    spec:
      project: default
      sources:
        - repoURL: '{{ .repository }}'
          chart: '{{ .chart }}'
          targetRevision: '{{ .version }}'
          helm:
            releaseName: '{{ .chart }}'
            valueFiles: ['$catalog/values/{{ .chart }}.yaml']
            parameters:
              - { name: clusterName, value: '{{ .name }}' }
        - repoURL: https://git.example.com/platform/catalog.git
          targetRevision: main
          ref: catalog
      destination:
        server: '{{ .server }}'
        namespace: kube-system
