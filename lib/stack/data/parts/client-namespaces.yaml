# More rules for network-policy.yaml, which admit the namespaces in basics.clientNamespaces.
#each basics.clientNamespaces
- from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: <<item>>}}}]
#end
