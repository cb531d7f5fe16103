apiVersion: cli.kyverno.io/v1alpha1
kind: Values
metadata:
  name: load-balancer-subnets
globalValues:
  settings:
    data: { mode: adopt, private: 'subnet-0a1,subnet-0a2', public: 'subnet-0b1,subnet-0b2' }
  classParams: { spec: {} }
policies:
  - name: load-balancer-subnets
    resources:
      - name: may-exist-in-aws
        values: { request.operation: UPDATE }
      - name: updated-with-scheme
        values: { request.operation: UPDATE }
      - name: params-beat-annotation
        values: { classParams: { spec: { scheme: internet-facing } } }
      - name: grouped-by-params
        values: { classParams: { spec: { group: { name: shared } } } }
      - name: subnets-in-params
        values: { classParams: { spec: { subnets: { ids: [subnet-0c1] } } } }
      - name: not-in-adopt-mode
        values: { settings: { data: { mode: discover } } }
