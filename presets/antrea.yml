chart: antrea
source: https://github.com/antrea-io/antrea
container: antrea-controller
decisions:
  label-identity: multicluster/controllers/multicluster/member:GetNormalizedLabel
  stretched-service-scope: pkg/controller/networkpolicy:NetworkPolicyController.svcRefToPeerForCRD
  stretched-peer-scope: pkg/controller/networkpolicy:NetworkPolicyController.toAntreaPeerForCRD
