- id: pinledger
  name: pinledger
  description: Holds chart pins, the ledger, Kyverno policies and their tests against each other, without the network.
  entry: pinledger check --offline
  language: node
  pass_filenames: false
  files: \.(ya?ml|json|lock|tf|tfvars|gotmpl|tpl)$
