source: https://github.com/kubernetes/apiserver
decisions:
  flow-schema-match: pkg/util/flowcontrol:matchesFlowSchema
