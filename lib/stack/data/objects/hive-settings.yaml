# The ConfigMaps and Secrets of Hive's DAGAppMaster and workers. Any change to them replaces those Pods.
#set engine hive

# These files are the same for every role, so they are made once.
#set site.core <<site common/core-site.yaml>>
#set site.mr3 <<site hive/mr3-site.yaml>>
#set site.tez <<site hive/tez-site.yaml>>
#set site.yarn <<site hive/yarn-site.yaml>>
#set site.hplsql <<site hive/hplsql-site.yaml>>
#set site.rangerAudit <<site hive/ranger-audit.yaml>>
#set site.rangerSecurity <<site hive/ranger-security.yaml>>
#set site.rangerSsl <<site hive/ranger-ssl.yaml>>

- component: hive-settings
#include parts/hive-conf.yaml role=public suffix=
#if superset
#include parts/hive-conf.yaml role=internal suffix=-internal
#end
#if !plainSecrets
- apiVersion: v1
  kind: Secret
  metadata: {name: env-secret}
  stringData:
    env-secret.sh: <<file common/env-secret.sh>>
#end
#if plainSecrets secretVariables
- apiVersion: v1
  kind: Secret
  metadata: {name: env-secret}
  stringData: <<secretVariables>>
#end
- apiVersion: v1
  kind: Secret
  metadata: {name: hivemr3-keytab-secret}
  data:
    +: <<serverKeytab.data>>
    +: <<internalKeytab.data>>
    +: <<userKeytab.data>>
    +: <<keystore.data>>
    +: <<truststore.data>>
- apiVersion: v1
  kind: Secret
  metadata: {name: hivemr3-worker-secret}
  data:
    +: <<keystore.data>>
    +: <<truststore.data>>
    +: <<shuffleKeystore.data>>
    +: <<shuffleTruststore.data>>
