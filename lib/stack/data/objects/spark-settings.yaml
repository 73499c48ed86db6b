# The ConfigMaps and Secrets of Spark's drivers, DAGAppMaster and workers. Any change to them replaces those Pods.
#set engine spark
- component: spark-settings
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: env-configmap-spark}
  data:
    env.sh: <<file spark/env.sh>>
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: sparkmr3-conf-configmap}
  data:
    spark-defaults.conf: <<file spark/defaults.properties>>
    mr3-site.xml: <<site spark/mr3-site.yaml>>
    core-site.xml: <<site common/core-site.yaml>>
    hive-site.xml: <<site spark/hive-site.yaml>>
    log4j.properties: <<file spark/log4j.properties>>
    jgss.conf: <<file common/jgss.conf>>
    krb5.conf: <<file common/krb5.conf>>
#if !plainSecrets
- apiVersion: v1
  kind: Secret
  metadata: {name: env-secret-spark}
  stringData:
    env-secret.sh: <<file common/env-secret.sh>>
#end
- apiVersion: v1
  kind: Secret
  metadata: {name: sparkmr3-keytab-secret}
  data: {+: <<sparkKeytab.data>>, +: <<keystore.data>>, +: <<truststore.data>>}
- apiVersion: v1
  kind: Secret
  metadata: {name: sparkmr3-worker-secret}
  data: {+: <<keystore.data>>, +: <<truststore.data>>}
