# The Spark driver named `driver`. Executors find it through the Service of the same name.
- component: driver-<<driver>>
#include parts/headless.yaml app=<<driver>>
    selector: {sparkmr3_app: <<driver>>}
    ports: [{name: driver, port: 9850, targetPort: 9850}, {name: webui, port: 4040, targetPort: 4040}]
#if basics.networkPolicy
#include parts/network-policy.yaml label=sparkmr3_app app=<<driver>>
#end

- apiVersion: v1
  kind: Pod
  metadata:
    name: <<driver>>
    labels: {sparkmr3_app: <<driver>>, mr3-pod-role: master-role}
  spec:
    +: <<placement>>
    serviceAccountName: spark-service-account
    restartPolicy: Never
    # sleep, as process 1, ignores SIGTERM.
    terminationGracePeriodSeconds: 1
    securityContext: {seccompProfile: {type: RuntimeDefault}}
    containers:
      - name: sparkmr3-run
        #include parts/container.yaml image=<<docker.sparkImage>> root=
        command: [/bin/sleep]
        args: [infinity]
        env:
          - {name: DRIVER_NAME, value: <<driver>>}
          #include parts/secret-variable.yaml secret=client-am-config-spark name=CLIENT_TO_AM_TOKEN_KEY
          #include parts/master-variable.yaml holder=client-am-config-spark
          #include parts/base-variables.yaml
          - {name: KRB5_CONFIG, value: /opt/mr3-run/conf/krb5.conf}
          - {name: SPARK_DRIVER_CORES, value: '<<driver.cores>>'}
          - {name: SPARK_DRIVER_MEMORY_MB, value: '<<driver.heap>>'}
        ports: [{name: driver, containerPort: 9850}, {name: webui, containerPort: 4040}]
        resources: <<resources.driver>>
        # Nothing listens until a user starts Spark, so the probe asks whether Spark could be started.
        readinessProbe:
          exec: {command: [test, -r, /opt/mr3-run/conf/spark-defaults.conf, -a, -w, /opt/mr3-run/work-dir]}
          timeoutSeconds: 10
        volumeMounts:
          #include parts/base-mounts.yaml
          #each hostPaths
          - {name: <<item.name>>, mountPath: <<item.path>>}
          #end
    volumes:
      - {name: env, configMap: {name: env-configmap-spark}}
      #if !plainSecrets
      - {name: env-secret, secret: {secretName: env-secret-spark}}
      #end
      - {name: conf, configMap: {name: sparkmr3-conf-configmap}}
      - {name: key, secret: {secretName: sparkmr3-keytab-secret}}
      #include parts/work-volume.yaml
      #each hostPaths
      - {name: <<item.name>>, hostPath: {path: <<item.path>>, type: Directory}}
      #end
