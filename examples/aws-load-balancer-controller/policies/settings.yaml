apiVersion: v1
kind: ConfigMap
metadata:
  name: load-balancer-subnets
  namespace: kube-system
data:
  # adopt: the VPC is someone else's and its subnets carry no discovery tags, so each load balancer must name them.
  # Anything else turns the policies off.
  mode: adopt
  private: subnet-0a1,subnet-0a2
  public: subnet-0b1,subnet-0b2
