# The servers, and the Secrets through which clients find and share a DAGAppMaster. Its number is derived from its
# settings, so new settings start a new DAGAppMaster.
- component: master-keys
#if plainSecrets
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: client-am-config
    annotations: {mr3ctl/settings: <<hive.settings>>, mr3ctl/keys: <<generated.fingerprint>>}
  data: {MR3_APPLICATION_ID_TIMESTAMP: '<<hive.masterId>>'}
#end
- apiVersion: v1
  kind: Secret
  metadata:
    name: client-am-config
    annotations: {mr3ctl/settings: <<hive.settings>>, mr3ctl/keys: <<generated.fingerprint>>}
  stringData:
    CLIENT_TO_AM_TOKEN_KEY: <<generated.hiveTokenKey>>
    #if !plainSecrets
    MR3_APPLICATION_ID_TIMESTAMP: '<<hive.masterId>>'
    #end
    MR3_SHARED_SESSION_ID: <<generated.sessionId>>
    #if basics.mr3Version=2.1
    ATS_SECRET_KEY: <<generated.timelineKey>>
    #end
#if spark plainSecrets
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: client-am-config-spark
    annotations: {mr3ctl/settings: <<spark.settings>>}
  data: {MR3_APPLICATION_ID_TIMESTAMP: '<<spark.masterId>>'}
#end
#if spark
- apiVersion: v1
  kind: Secret
  metadata:
    name: client-am-config-spark
    annotations: {mr3ctl/settings: <<spark.settings>>}
  stringData:
    CLIENT_TO_AM_TOKEN_KEY: <<generated.sparkTokenKey>>
    #if !plainSecrets
    MR3_APPLICATION_ID_TIMESTAMP: '<<spark.masterId>>'
    #end
#end

#if metastore.kind=internal
- component: metastore
#include objects/metastore.yaml app=metastore
#end
- component: hiveserver2
#if ldap.password
- apiVersion: v1
  kind: Secret
  metadata: {name: ldap-secret}
  stringData: {LDAP_BIND_PASSWORD: <<ldap.password>>}
#end
#include objects/hiveserver2.yaml app=hiveserver2 suffix=
#if superset
- component: hiveserver2-internal
#include objects/hiveserver2.yaml app=hiveserver2-internal suffix=-internal
- component: superset
#include objects/superset.yaml app=supersetbi
#end
#if ranger
- component: ranger
#include objects/ranger.yaml app=ranger
#end
#if timeline.timelineEnabled
- component: timeline
#include objects/timeline.yaml app=timeline
#end
#if gateway
- component: gateway
#include objects/gateway.yaml app=apache
#end
#if ingress
- component: ingress
#include objects/ingress.yaml
#end
