version: 1
kyverno: '1.17'
ledgers:
  lb-scheme:
    preset: aws-load-balancer-controller
    policies: [policies/*.yaml]
    tests: [policies/tests]
    minTests: 27
    prove: true
    values: { clusterName: example }
    assert:
      # That webhook gives classless Services the controller's class, so the policy would see them too early to tell.
      - description: There is no Service mutating webhook
        query: "[?kind=='MutatingWebhookConfiguration'].webhooks[].rules[].resources[] | contains(@, 'services')"
        equals: false
