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
#if basics.networkPolicy
#include parts/network-policy.yaml label=hivemr3_app
      #include parts/client-namespaces.yaml
#end

#include parts/singleton.yaml name=metastore near=ranger account=<<metastoreAccount>>
        #if ownSchemaVersion
        initContainers:
          - name: init-schema
            #include parts/container.yaml image=<<docker.mr3ctlImage>> root=
            command: [mr3ctl]
            args: [schema, init, --hive-site, /opt/mr3-run/conf/hive-site.xml, --to, <<ownSchemaVersion>>, --wait]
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
              #if database.password
              #include parts/secret-variable.yaml secret=metastore-secret name=METASTORE_DB_PASSWORD
              #end
            ports: [{name: thrift, containerPort: <<metastorePort>>}]
            resources: <<resources.metastore>>
            #include parts/probes.yaml port=thrift page=
            volumeMounts:
              #include parts/base-mounts.yaml
        volumes:
          #include parts/hive-volumes.yaml suffix=-metastore
