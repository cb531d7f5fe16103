chart: aws-load-balancer-controller
source: https://github.com/kubernetes-sigs/aws-load-balancer-controller
decisions:
  service-scheme: pkg/service:defaultModelBuildTask.buildLoadBalancerScheme
  ingress-scheme: pkg/ingress:defaultModelBuildTask.buildLoadBalancerScheme
  service-owner: pkg/service:defaultServiceUtils.IsServiceSupported
