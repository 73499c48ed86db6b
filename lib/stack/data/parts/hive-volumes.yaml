# The volumes behind base-mounts.yaml, with the settings whose names end in `suffix`.
- {name: env, configMap: {name: env-configmap<<suffix>>}}
#if !plainSecrets
- {name: env-secret, secret: {secretName: env-secret}}
#end
- {name: conf, configMap: {name: hivemr3-conf-configmap<<suffix>>}}
- {name: key, secret: {secretName: hivemr3-keytab-secret}}
#include parts/work-volume.yaml
