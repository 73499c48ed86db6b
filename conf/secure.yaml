# yaml-language-server: $schema=mr3ctl.schema.json
# Kerberos, TLS and Ranger, with the warehouse in HDFS. Paths start at this file's folder.
basics:
  mr3Version: "2.4"
  warehouseDir: hdfs://namenode.example.com:8020/warehouse
  createPersistentVolume:
    nfs: {server: 192.0.2.5, path: /srv/nfs/hivemr3}
  hostPaths: /data1/k8s
  hiveserver2Ip: 192.0.2.10
  hiveserver2IpHostname: hive.example.com
  loadBalancerSourceRanges: [192.0.2.0/24]
  externalIpHostname: hive-ui.example.com
  ingressTlsSecret: hive-ui-tls
  kerberos: {realm: EXAMPLE.COM, adminServer: kdc.example.com, kdc: kdc.example.com}
metastore:
  databaseHost: 192.0.2.6
  databaseName: metastore
  userName: hive
  password: {env: METASTORE_PASSWORD}
hive:
  authentication: KERBEROS
  authorization: RangerHiveAuthorizerFactory
  enableSsl: true
ranger:
  service: hive
  adminPassword: {env: RANGER_ADMIN_PASSWORD}
  dbHost: 192.0.2.6
  enableRangerDatabaseSsl: true   # or name a PEM file as dbCaFile
  dbRootUser: root
  dbRootPassword: {env: RANGER_DB_ROOT_PASSWORD}
  dbPassword: {env: RANGER_DB_PASSWORD}
secret:
  kerberosSecret:
    server: {keytab: keys/hive-server.keytab, keytabInternal: keys/hive-internal.keytab}
    user: {keytab: keys/hive.keytab, principal: hive@EXAMPLE.COM}
    ranger:
      spnego: {keytab: keys/ranger-http.keytab}
      admin: {keytab: keys/ranger-admin.keytab}
      lookup: {keytab: keys/ranger-lookup.keytab}
  ssl:
    keystore: keys/hive.jceks
    truststore: keys/hive.jks
    password: {env: KEY_STORE_PASSWORD}
