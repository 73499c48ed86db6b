# Annotations for what holds data: Helm, Argo CD and Flux leave it when they remove the rest of the stack.
helm.sh/resource-policy: keep
argocd.argoproj.io/sync-options: Prune=false,Delete=false
kustomize.toolkit.fluxcd.io/prune: disabled
