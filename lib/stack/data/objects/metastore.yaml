# Hive 3 compacts tables in the Metastore, which makes it a client of MR3. Under Hive 4 its account has no rights: it
# only carries the annotation that may grant access to storage.
#if basics.hiveVersion=3
#set metastoreAccount hive-service-account
#else
#set metastoreAccount metastore-service-account
#include parts/account.yaml engine=hive name=metastore
#end
#include parts/hive-conf.yaml role=metastore suffix=-metastore
#if database.password
- apiVersion: v1
  kind: Secret
  metadata: {name: metastore-secret}
  stringData: {METASTORE_DB_PASSWORD: <<database.password>>}
#end

#include parts/headless.yaml
    ports: [{name: tcp, port: <<metastorePort>>, targetPort: <<metastorePort>>}]
#if severalMetastores
    publishNotReadyAddresses: false
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: metastore}
  spec: {maxUnavailable: 1, selector: {matchLabels: {hivemr3_app: metastore}}}
#end
#if basics.networkPolicy
#include parts/network-policy.yaml label=hivemr3_app
      #include parts/client-namespaces.yaml
#end

#include parts/singleton.yaml name=metastore near=ranger account=<<metastoreAccount>>
        #if severalMetastores
        # They prefer different nodes, rather than Ranger's.
        affinity:
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 100
                podAffinityTerm:
                  topologyKey: kubernetes.io/hostname
                  labelSelector: {matchLabels: {hivemr3_app: metastore}}
        #end
        #if ownSchemaVersion
        initContainers:
          - name: init-schema
            #include parts/container.yaml image=<<docker.mr3ctlImage>> root=
            command: [mr3ctl]
            args: [schema, init, --hive-site, /opt/mr3-run/conf/hive-site.xml, --to, <<ownSchemaVersion>>, --wait,
                   #if databaseCa.pem
                   --ca-file, /opt/mr3-run/conf/database-ca.pem,
                   #end
                  ]
            env:
              #include parts/secret-variable.yaml secret=metastore-secret name=METASTORE_DB_PASSWORD
            resources: <<resources.metastore>>
            terminationMessagePolicy: FallbackToLogsOnError
            volumeMounts: [{name: conf, mountPath: /opt/mr3-run/conf, readOnly: true}]
        #end
        containers:
          - name: metastore
            #include parts/container.yaml image=<<docker.image>> root=
            command: [/opt/mr3-run/hive/metastore-service.sh]
            #if metastore.initSchema !ownSchemaVersion
            args: [start, --init-schema, --kubernetes]
            #else
            args: [start, --kubernetes]
            #end
            env:
              #if basics.hiveVersion=3
              #include parts/client-variables.yaml
              #end
              #include parts/base-variables.yaml
              #if !metastoreNeedsDownload
              - {name: WGETRC, value: /opt/mr3-run/conf/wgetrc}
              #end
              #if database.password
              #include parts/secret-variable.yaml secret=metastore-secret name=METASTORE_DB_PASSWORD
              #end
            ports: [{name: thrift, containerPort: <<metastorePort>>}]
            resources: <<resources.metastore>>
            #include parts/probes.yaml port=thrift page=
            volumeMounts:
              #include parts/base-mounts.yaml
              # The script downloads into this folder. Read-only, it keeps just the driver that the user chose.
              #if metastore.jdbcDriver.subPath
              - {name: work-dir, mountPath: /opt/mr3-run/lib, subPath: <<metastore.jdbcDriver.subPath>>, readOnly: true}
              #end
              #if metastore.jdbcDriver.hostPath
              - {name: jdbc-driver, mountPath: /opt/mr3-run/lib, readOnly: true}
              #end
        volumes:
          #include parts/hive-volumes.yaml suffix=-metastore
          #if metastore.jdbcDriver.hostPath
          - {name: jdbc-driver, hostPath: {path: <<metastore.jdbcDriver.hostPath>>, type: Directory}}
          #end
    replicas: <<metastore.numInstances>>
