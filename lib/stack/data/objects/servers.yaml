# The servers, and the Secrets through which clients find and share a DAGAppMaster. Its number is derived from its
# settings, so new settings start a new DAGAppMaster.
- apiVersion: v1
  kind: Secret
  metadata:
    name: client-am-config
    annotations: {mr3ctl/settings: <<hive.settings>>, mr3ctl/keys: <<generated.fingerprint>>}
  stringData:
    CLIENT_TO_AM_TOKEN_KEY: <<generated.hiveTokenKey>>
    MR3_APPLICATION_ID_TIMESTAMP: '<<hive.masterId>>'
    MR3_SHARED_SESSION_ID: <<generated.sessionId>>
    #if basics.mr3Version=2.1
    ATS_SECRET_KEY: <<generated.timelineKey>>
    #end
#if spark
- apiVersion: v1
  kind: Secret
  metadata:
    name: client-am-config-spark
    annotations: {mr3ctl/settings: <<spark.settings>>}
  stringData:
    CLIENT_TO_AM_TOKEN_KEY: <<generated.sparkTokenKey>>
    MR3_APPLICATION_ID_TIMESTAMP: '<<spark.masterId>>'
#end

#if metastore.kind=internal
#include objects/metastore.yaml app=metastore
#end
#include objects/hiveserver2.yaml app=hiveserver2 suffix=
#if superset
#include objects/hiveserver2.yaml app=hiveserver2-internal suffix=-internal
#include objects/superset.yaml app=supersetbi
#end
#if ranger
#include objects/ranger.yaml app=ranger
#end
#if timeline.timelineEnabled
#include objects/timeline.yaml app=timeline
#end
#if gateway
#include objects/gateway.yaml app=apache
#end
#if ingress
#include objects/ingress.yaml
#end
