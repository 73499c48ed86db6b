# One file for every mr3ctl command. Fill in the blanks, then run: mr3ctl stack validate
# What is left out takes its default. `mr3ctl stack json-schema` describes every key, for you or your editor.
# A secret is text, {env: VARIABLE} or {file: PATH}.

basics:
  namespace: hivemr3
  mr3Version: "2.4"         # or 2.5; or 2.1, which alone has Spark and Superset
  hiveVersion: 4            # or 3
  warehouseDir:             # s3a://BUCKET/warehouse, hdfs://HOST/warehouse or /opt/mr3-run/work-dir/warehouse
  # s3aEndpoint: http://HOST:9000       for S3 other than AWS
  hostPaths:                # folders on each worker node for shuffle files, such as /data1/k8s
  # HiveServer2 stays inside the cluster, where mr3ctl reaches it through kubectl. To open it, give these two
  # and hive.authentication: LDAP with hive.enableSsl, KERBEROS, or NONE to admit anyone.
  # hiveserver2Ip:
  # hiveserver2IpHostname:
  # The web pages stay inside too. These two open them through an Ingress with TLS.
  # externalIpHostname:
  # ingressTlsSecret:
  createPersistentVolume:   # a folder that all Pods share
    nfs:
      server:
      path:

metastore:
  dbType: MYSQL             # or POSTGRES, MSSQL, ORACLE, DERBY
  databaseHost:
  databaseName:
  userName:
  password:                 # or set $MR3CTL_DB_PASSWORD
  initSchema: true          # create the schema if the database is empty

worker:
  workerMemoryInMb: 16384
  workerCores: 4
  numTasksInWorker: 4
  numMaxWorkers: 10

# For a warehouse in S3:
# secret:
#   secretEnvVars:
#     - {name: AWS_ACCESS_KEY_ID, value: {env: AWS_ACCESS_KEY_ID}}
#     - {name: AWS_SECRET_ACCESS_KEY, value: {env: AWS_SECRET_ACCESS_KEY}}

# Any site key:
# config:
#   hive: {hive.query.results.cache.enabled: false}
