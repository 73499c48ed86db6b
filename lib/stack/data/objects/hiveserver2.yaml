# The public HiveServer2, or with a `suffix` the internal one that Superset uses.
#if suffix
#include parts/headless.yaml
    ports:
      - {name: thrift, protocol: TCP, port: 9852, targetPort: 9852}
      - {name: http, protocol: TCP, port: 10001, targetPort: 10001}
#if basics.networkPolicy
#include parts/network-policy.yaml label=hivemr3_app
#end
#else
#include parts/exposed.yaml name=hiveserver2 address=<<hiveserver2.address>> login=<<hiveserver2.login>>
    ports:
      - {name: thrift, protocol: TCP, port: <<basics.hiveserver2Port>>, targetPort: 9852}
      - {name: http, protocol: TCP, port: <<basics.hiveserver2HttpPort>>, targetPort: 10001}
#if basics.networkPolicy !hiveserver2.address
#include parts/network-policy.yaml label=hivemr3_app
      #include parts/client-namespaces.yaml
#end
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: hiveserver2}
  spec: {maxUnavailable: 1, selector: {matchLabels: {hivemr3_app: hiveserver2}}}
#end

- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: <<prefix>><<app>>}
  spec:
    #if suffix
    replicas: 1
    #else
    replicas: <<hive.numInstances>>
    #end
    # Longer than the startup probe waits. After the default of 10 minutes, `kubectl rollout status` would give up.
    progressDeadlineSeconds: 1200
    # No extra Pod is started during a rollout: one of this size may find no room, and would block the rollout.
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
    #include parts/pod.yaml near=metastore account=hive-service-account
        containers:
          - name: hiveserver2
            #include parts/container.yaml image=<<docker.image>> root=
            command: [/opt/mr3-run/hive/hiveserver2-service.sh]
            args: [start, --kubernetes]
            env:
              #include parts/client-variables.yaml
              #include parts/base-variables.yaml
              #if ldap.password
              #include parts/secret-variable.yaml secret=ldap-secret name=LDAP_BIND_PASSWORD
              #end
            ports:
              - {name: thrift, containerPort: 9852}
              - {name: http, containerPort: 10001}
              - {name: web, containerPort: 10002}
            resources: <<resources.hiveserver2>>
            #include parts/probes.yaml port=thrift page=
            volumeMounts:
              #include parts/base-mounts.yaml
              - {name: am-local-dir, mountPath: /opt/mr3-run/am-local-dir}
              - {name: scratch-dir, mountPath: /opt/mr3-run/scratch-dir}
              - {name: policy-cache, mountPath: /opt/mr3-run/hiveserver2-ranger-policycache}
              - {name: run-result, mountPath: /opt/mr3-run/hive/run-result}
        volumes:
          #include parts/hive-volumes.yaml
          - {name: am-local-dir, emptyDir: {}}
          - {name: scratch-dir, emptyDir: {}}
          - {name: policy-cache, emptyDir: {}}
          - {name: run-result, emptyDir: {}}
