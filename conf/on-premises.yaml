# yaml-language-server: $schema=mr3ctl.schema.json
# Hive, Spark, Superset and monitoring, with MinIO, NFS and MySQL. The addresses are examples.
basics:
  mr3Version: "2.1"   # later releases have neither Spark nor Superset
  warehouseDir: s3a://hive/warehouse
  s3aEndpoint: http://minio.example.com:9000
  createPersistentVolume:
    nfs: {server: 192.0.2.5, path: /srv/nfs/hivemr3}
  hostPaths: [/data1/k8s, /data2/k8s]
  externalIpHostname: hive-ui.example.com
  ingressTlsSecret: hive-ui-tls
  masterNodeSelector: {key: roles, value: masters}
  workerNodeSelector: {key: roles, value: workers}
metastore:
  dbType: MYSQL
  databaseHost: 192.0.2.6
  databaseName: metastore
  userName: hive
  password: {env: METASTORE_PASSWORD}
  initSchema: true
driver:
  name: spark1
secret:
  secretEnvVars:
    - {name: AWS_ACCESS_KEY_ID, value: {env: AWS_ACCESS_KEY_ID}}
    - {name: AWS_SECRET_ACCESS_KEY, value: {env: AWS_SECRET_ACCESS_KEY}}
