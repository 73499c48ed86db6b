# yaml-language-server: $schema=mr3ctl.schema.json
# Amazon EKS: S3 through a role, EFS, an Ingress with TLS, LDAP logins, autoscaling and a cache in each worker.
# HiveServer2 stays inside the cluster. "On Amazon EKS" in docs/deploying.md says what to set up first.
basics:
  mr3Version: "2.4"
  warehouseDir: s3a://example-bucket/warehouse
  s3aRegion: us-west-2
  s3aCredentialProvider: WebIdentityToken
  createPersistentVolume:
    csi: {driver: efs.csi.aws.com, volumeHandle: fs-0123456789abcdef0}
  hostPaths: /ephemeral1
  clientNamespaces: [analytics]
  externalIpHostname: hive-ui.example.com
  ingressClassName: traefik
  ingressTlsSecret: hive-ui-tls
  workerNodeSelector: {key: roles, value: workers}
  workerTolerations: ["dedicated=mr3:NoSchedule"]
metastore:
  dbType: POSTGRES
  databaseHost: metastore.example.com
  databaseCaFile: global-bundle.pem     # Amazon RDS's certificates
  databaseName: metastore
  userName: hive
  password: {env: METASTORE_PASSWORD}
hive:
  authentication: LDAP
  ldap: {url: "ldaps://ldap.example.com", baseDN: "ou=people,dc=example,dc=com"}
  # The role must trust hive-service-account, metastore-service-account, master-service-account and
  # worker-service-account, all in the namespace hivemr3.
  serviceAccountAnnotations: {key: eks.amazonaws.com/role-arn, value: "arn:aws:iam::111111111111:role/hive"}
master:
  autoscalingEnabled: true
worker:
  llapIoEnabled: true
  llapIo: {memoryInGb: 8}
