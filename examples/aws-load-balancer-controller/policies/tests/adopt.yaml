apiVersion: cli.kyverno.io/v1alpha1
kind: Context
metadata:
  name: adopt
spec:
  resources:
    - apiVersion: v1
      kind: ConfigMap
      metadata: { name: load-balancer-subnets, namespace: kube-system }
      data: { mode: adopt, private: 'subnet-0a1,subnet-0a2', public: 'subnet-0b1,subnet-0b2' }
