# What Hive's clients of MR3 must agree on to share one DAGAppMaster.
#include parts/secret-variable.yaml secret=client-am-config name=CLIENT_TO_AM_TOKEN_KEY
#include parts/master-variable.yaml holder=client-am-config
#include parts/secret-variable.yaml secret=client-am-config name=MR3_SHARED_SESSION_ID
#if basics.mr3Version=2.1
#include parts/secret-variable.yaml secret=client-am-config name=ATS_SECRET_KEY
#end
