# The number of the DAGAppMaster to use, from the ConfigMap or Secret that servers.yaml names `holder`.
#if plainSecrets
- {name: MR3_APPLICATION_ID_TIMESTAMP, valueFrom: {configMapKeyRef: {name: <<holder>>, key: MR3_APPLICATION_ID_TIMESTAMP}}}
#else
#include parts/secret-variable.yaml secret=<<holder>> name=MR3_APPLICATION_ID_TIMESTAMP
#end
