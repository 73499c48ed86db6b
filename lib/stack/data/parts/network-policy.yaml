# Closes the Pods whose `label` is `app` to other namespaces. The including file may add further rules after it.
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: <<app>>}
  spec:
    podSelector: {matchLabels: {<<label>>: <<app>>}}
    policyTypes: [Ingress]
    ingress:
      - from: [{podSelector: {}}]
