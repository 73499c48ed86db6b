- apiVersion: v1
  kind: ConfigMap
  metadata: {name: ranger-conf-configmap}
  #if rangerCa.store
  binaryData: {database-ca.jks: <<rangerCa.store>>}
  #end
  data:
    core-site.xml: <<site ranger/core-site.yaml>>
    krb5.conf: <<file common/krb5.conf>>
    ranger-admin-site.xml.append: <<file ranger/admin-site-end.xml>>
    ranger-log4j.properties: <<file common/log4j.properties>>
    solr-security.json: <<file ranger/solr-security.json>>
    solr-jgss.conf: <<file ranger/solr-jgss.conf>>
    solr-core.properties: "name=ranger_audits\n"
    solr-elevate.xml: "<elevate/>\n"
    solr-log4j2.xml: <<file ranger/solr-log4j2.xml>>
    solr-managed-schema: <<file ranger/solr-schema.xml>>
    solr-solrconfig.xml: <<file ranger/solrconfig.xml>>
    solr-solr.xml: "<solr/>\n"
    #if !rangerNeedsDownload
    wgetrc: <<file common/wgetrc>>
    #end
    #if plainSecrets
    install.properties: <<file ranger/install.txt>>
    solr.in.sh: <<file ranger/solr.in.sh>>
    assemble-keys.sh: <<file ranger/assemble-keys.sh>>
- apiVersion: v1
  kind: Secret
  metadata: {name: ranger-secret}
  stringData:
    RANGER_DB_ROOT_PASSWORD: <<ranger.dbRootPassword>>
    RANGER_DB_PASSWORD: <<ranger.dbPassword>>
    RANGER_ADMIN_PASSWORD: <<ranger.adminPassword>>
    RANGER_TAGSYNC_PASSWORD: <<generated.rangerTagsyncPassword>>
    RANGER_USERSYNC_PASSWORD: <<generated.rangerUsersyncPassword>>
    RANGER_KEYADMIN_PASSWORD: <<generated.rangerKeyadminPassword>>
    RANGER_UNIX_PASSWORD: <<generated.rangerUnixPassword>>
    #end
- apiVersion: v1
  kind: Secret
  metadata: {name: ranger-keytab-secret}
  data:
    +: <<spnegoKeytab.data>>
    +: <<adminKeytab.data>>
    +: <<lookupKeytab.data>>
    +: <<keystore.data>>
    +: <<truststore.data>>
  #if !plainSecrets
  stringData:
    install.properties: <<file ranger/install.txt>>
    solr.in.sh: <<file ranger/solr.in.sh>>
  #end

#include parts/headless.yaml
    ports:
      - {name: ranger-admin-http, protocol: TCP, port: 6080, targetPort: 6080}
      - {name: ranger-admin-https, protocol: TCP, port: 6182, targetPort: 6182}
      - {name: solr, protocol: TCP, port: 6083, targetPort: 6083}
#if !gateway pagesAreOpen
#include parts/exposed.yaml name=ranger-admin address=<<basics.externalIp>> login=yes
    ports: [{name: http, port: 6080, targetPort: 6080}]
#end
#if basics.networkPolicy
#include parts/network-policy.yaml label=hivemr3_app
      #if !gateway pagesAreOpen
      - ports: [{port: 6080}]
      #end
#end

#include parts/singleton.yaml name=ranger near= account=
        #if plainSecrets
        initContainers:
          - name: assemble-keys
            #include parts/container.yaml image=<<docker.rangerImage>> root=yes
            command: [/bin/bash, /conf/assemble-keys.sh, /conf, /key-files, /key]
            env:
              #include parts/secret-variable.yaml secret=ranger-secret name=RANGER_DB_ROOT_PASSWORD
              #include parts/secret-variable.yaml secret=ranger-secret name=RANGER_DB_PASSWORD
              #include parts/secret-variable.yaml secret=ranger-secret name=RANGER_ADMIN_PASSWORD
              #include parts/secret-variable.yaml secret=ranger-secret name=RANGER_TAGSYNC_PASSWORD
              #include parts/secret-variable.yaml secret=ranger-secret name=RANGER_USERSYNC_PASSWORD
              #include parts/secret-variable.yaml secret=ranger-secret name=RANGER_KEYADMIN_PASSWORD
              #include parts/secret-variable.yaml secret=ranger-secret name=RANGER_UNIX_PASSWORD
              #if keystore.name
              #include parts/secret-variable.yaml secret=env-secret name=HADOOP_CREDSTORE_PASSWORD
              #end
            resources: <<resources.ranger>>
            terminationMessagePolicy: FallbackToLogsOnError
            volumeMounts:
              - {name: conf, mountPath: /conf, readOnly: true}
              - {name: key-files, mountPath: /key-files, readOnly: true}
              - {name: key, mountPath: /key}
        #end
        containers:
          - name: solr
            command: [/opt/mr3-run/ranger/start-solr.sh]
            ports: [{name: solr, containerPort: 6083}]
            #include parts/probes.yaml port=solr page=
            #include parts/ranger-container.yaml
          - name: ranger
            command: [/opt/mr3-run/ranger/start-ranger.sh]
            #if !rangerNeedsDownload
            env: [{name: WGETRC, value: /opt/mr3-run/ranger/conf/wgetrc}]
            #end
            ports: [{name: http, containerPort: 6080}, {name: https, containerPort: 6182}]
            #include parts/probes.yaml port=http page=
            #include parts/ranger-container.yaml
              #if basics.mr3Version=2.4
              - {name: work-local-dir, mountPath: /opt/mr3-run/ranger/work-local-dir}
              #end
        volumes:
          - {name: conf, configMap: {name: ranger-conf-configmap}}
          #if plainSecrets
          - {name: key-files, secret: {secretName: ranger-keytab-secret}}
          - {name: key, emptyDir: {medium: Memory}}
          #else
          - {name: key, secret: {secretName: ranger-keytab-secret}}
          #end
          #include parts/work-volume.yaml
          #if basics.mr3Version=2.4
          - {name: work-local-dir, emptyDir: {}}
          #end
