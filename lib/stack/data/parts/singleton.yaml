# The start of a StatefulSet of one Pod. Its policy is Parallel, because under the default policy a Pod that never
# became ready would not be replaced by a corrected one.
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: <<prefix>><<name>>}
  spec:
    replicas: 1
    serviceName: <<app>>
    podManagementPolicy: Parallel
    #include parts/pod.yaml
