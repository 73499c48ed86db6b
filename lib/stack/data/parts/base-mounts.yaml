# What every Hive and Spark container mounts.
- {name: env, mountPath: /opt/mr3-run/env.sh, subPath: env.sh}
#if !plainSecrets
- {name: env-secret, mountPath: /opt/mr3-run/env-secret.sh, subPath: env-secret.sh}
#end
- {name: conf, mountPath: /opt/mr3-run/conf, readOnly: true}
- {name: key, mountPath: /opt/mr3-run/key, readOnly: true}
- {name: work-dir, mountPath: /opt/mr3-run/work-dir}
