# The namespace, the volume, and the accounts and roles. The names of cluster-wide objects end in the namespace's name.
- component: namespace
- apiVersion: v1
  kind: Namespace
  metadata:
    name: <<basics.namespace>>
    annotations:
      #include parts/kept.yaml

- component: volume
#if basics.persistentVolume=create_new
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    name: <<volumeName>>
    annotations:
      #include parts/kept.yaml
  spec:
    capacity: {storage: <<basics.createPersistentVolume.storageInGb>>Gi}
    volumeMode: <<basics.createPersistentVolume.volumeMode>>
    accessModes: [ReadWriteMany]
    persistentVolumeReclaimPolicy: <<basics.createPersistentVolume.reclaimPolicy>>
    storageClassName: <<storageClass>>
    claimRef: {namespace: <<basics.namespace>>, name: <<claim>>}
    #if pvType=nfs
    nfs: {server: <<basics.createPersistentVolume.nfs.server>>, path: <<basics.createPersistentVolume.nfs.path>>}
    #end
    #if pvType=csi
    csi:
      driver: <<basics.createPersistentVolume.csi.driver>>
      volumeHandle: <<basics.createPersistentVolume.csi.volumeHandle>>
    #end
    #if pvType=hostPath
    hostPath: {path: <<basics.createPersistentVolume.hostPath.path>>}
    #end
#end

#if volume
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    name: <<claim>>
    annotations:
      #include parts/kept.yaml
      +: <<claimAnnotations>>
  spec:
    accessModes: [ReadWriteMany]
    resources: {requests: {storage: <<basics.persistentVolumeClaim.storageInGb>>Gi}}
    #if !claimAnnotations
    storageClassName: '<<storageClass>>'
    #if basics.persistentVolume=create_new
    volumeName: <<volumeName>>
    #else
    volumeName: <<basics.persistentVolumeClaim.volumeName>>
    #if claimLabels
    selector: {matchLabels: <<claimLabels>>}
    #end
    #end
    #end
#end

- component: accounts
#include parts/role.yaml engine=hive part=client name=hive
#include parts/role.yaml engine=hive part=master name=master
#include parts/role.yaml engine=hive part=worker name=worker
#if spark
#include parts/role.yaml engine=spark part=client name=spark
#include parts/role.yaml engine=spark part=master name=spark-master
#include parts/role.yaml engine=spark part=worker name=spark-worker
#end

- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: <<nodeReader>>}
  rules: [{apiGroups: [''], resources: [nodes], verbs: [get, watch, list]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: <<nodeReader>>}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: <<nodeReader>>}
  subjects:
    - {kind: ServiceAccount, name: hive-service-account, namespace: <<basics.namespace>>}
    - {kind: ServiceAccount, name: master-service-account, namespace: <<basics.namespace>>}
    #if spark
    - {kind: ServiceAccount, name: spark-service-account, namespace: <<basics.namespace>>}
    - {kind: ServiceAccount, name: spark-master-service-account, namespace: <<basics.namespace>>}
    #end
