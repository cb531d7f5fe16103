chart: external-dns
source: https://github.com/kubernetes-sigs/external-dns
decisions:
  ingress-records: source:endpointsFromIngress
