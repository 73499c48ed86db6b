# env.sh and conf/ for one `role`, in ConfigMaps whose names end in `suffix`.
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: env-configmap<<suffix>>}
  data:
    env.sh: <<file hive/env.sh>>
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: hivemr3-conf-configmap<<suffix>>}
  data:
    hive-site.xml: <<site hive/hive-site.yaml>>
    core-site.xml: <<site.core>>
    hadoop-metrics2-s3a-file-system.properties: "*.period=180\n"
    hive-log4j2.properties: <<file hive/log4j2.properties>>
    jgss.conf: <<file common/jgss.conf>>
    krb5.conf: <<file common/krb5.conf>>
    #if role=metastore !metastoreNeedsDownload
    wgetrc: <<file common/wgetrc>>
    #end
    #if role=metastore basics.hiveVersion=4
    # This Metastore is no client of MR3.
    #else
    mr3-site.xml: <<site.mr3>>
    tez-site.xml: <<site.tez>>
    #end
    #if !role=metastore
    hplsql-site.xml: <<site.hplsql>>
    ranger-hive-audit.xml: <<site.rangerAudit>>
    ranger-hive-security.xml: <<site.rangerSecurity>>
    ranger-hive-policymgr-ssl.xml: <<site.rangerSsl>>
    #end
    #if basics.mr3Version=2.1
    yarn-site.xml: <<site.yarn>>
    #else
    # Empty files keep Hadoop's defaults out of what MR3 sends with each DAG.
    core-default.xml: "<configuration/>\n"
    hdfs-default.xml: "<configuration/>\n"
    hdfs-rbf-default.xml: "<configuration/>\n"
    mapred-default.xml: "<configuration/>\n"
    #end
    #if role=metastore databaseCa.pem
    database-ca.pem: <<databaseCa.pem>>
    #end
  #if role=metastore databaseCa.store database.takesStore
  binaryData: {database-ca.jks: <<databaseCa.store>>}
  #end
