- apiVersion: v1
  kind: ConfigMap
  metadata: {name: superset-configmap}
  data:
    config.sh: <<file superset/config.sh>>
    env.sh: "export SERVER_THREADS_AMOUNT=8\n"
    krb5.conf: <<file common/krb5.conf>>
    #if plainSecrets
    superset_config.py: <<file superset/settings.py>>
    #end
- apiVersion: v1
  kind: Secret
  metadata: {name: superset-secret}
  stringData:
    #if plainSecrets
    SUPERSET_ADMIN_PASSWORD: <<generated.supersetPassword>>
    SUPERSET_SECRET_KEY: <<generated.supersetKey>>
    #else
    superset_config.py: <<file superset/settings.py>>
    #end
- apiVersion: v1
  kind: Secret
  metadata: {name: superset-keytab-secret}
  data: <<internalKeytab.data>>

#include parts/headless.yaml
    ports: [{name: supersetbi, protocol: TCP, port: 8088, targetPort: 8088}]
#if basics.networkPolicy
#include parts/network-policy.yaml label=hivemr3_app
#end

#include parts/singleton.yaml name=superset near=metastore account=
        containers:
          - name: supersetbi
            #include parts/container.yaml image=<<docker.supersetImage>> root=yes
            command: [/opt/mr3-run/superset/superset.sh]
            #if plainSecrets
            env:
              #include parts/secret-variable.yaml secret=superset-secret name=SUPERSET_ADMIN_PASSWORD
              #include parts/secret-variable.yaml secret=superset-secret name=SUPERSET_SECRET_KEY
            #end
            ports: [{name: http, containerPort: 8088}]
            resources: <<resources.superset>>
            #include parts/probes.yaml port=http page=/health
            volumeMounts:
              - {name: key, mountPath: /opt/mr3-run/superset/key, readOnly: true}
              - {name: conf, mountPath: /opt/mr3-run/superset/conf, readOnly: true}
              - {name: settings, mountPath: /app/pythonpath/superset_config.py, subPath: superset_config.py}
              - {name: work-dir, mountPath: /opt/mr3-run/superset/work-dir, subPath: superset}
        volumes:
          - {name: key, secret: {secretName: superset-keytab-secret}}
          - {name: conf, configMap: {name: superset-configmap}}
          #if plainSecrets
          - {name: settings, configMap: {name: superset-configmap}}
          #else
          - {name: settings, secret: {secretName: superset-secret}}
          #end
          #include parts/work-volume.yaml
