# Its deciding functions are in another Go module, where no entry can be named. So it watches keys.
chart: karpenter
source: https://github.com/aws/karpenter-provider-aws
decisions: {}
