# Prometheus and Grafana. Before MR3 2.4, whose DAGAppMaster serves MR3-UI itself, also Timeline Server and MR3-UI.
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: timeline-conf-configmap}
  data:
    #if timelineServer
    configs.env: <<file timeline/configs.js>>
    core-site.xml: <<site timeline/core-site.yaml>>
    ssl-server.xml: <<site timeline/ssl-server.yaml>>
    yarn-site.xml: <<site timeline/yarn-site.yaml>>
    krb5.conf: <<file common/krb5.conf>>
    log4j.properties: <<file common/log4j.properties>>
    #end
    prometheus.yml: <<file timeline/prometheus.yml>>
    defaults.ini: <<file timeline/defaults.ini>>
    mr3.yaml: <<file timeline/datasource.yml>>
    mr3dashboard.yaml: <<file timeline/dashboards.yml>>
    #set title Hive
    #set metric mr3
    mr3.json: <<file timeline/dashboard.json>>
    #set title Spark
    #set metric mr3_spark
    mr3spark.json: <<file timeline/dashboard.json>>
- apiVersion: v1
  kind: Secret
  metadata: {name: grafana-secret}
  stringData:
    GF_SECURITY_ADMIN_PASSWORD: <<generated.grafanaPassword>>
    GF_SECURITY_SECRET_KEY: <<generated.grafanaKey>>
#if timelineServer !plainSecrets
- apiVersion: v1
  kind: Secret
  metadata: {name: timeline-env-secret}
  stringData:
    # Timeline Server gets no key store, so it needs no password.
    env-secret.sh: "export HADOOP_CREDSTORE_PASSWORD=\n"
#end
#if timelineServer
- apiVersion: v1
  kind: Secret
  metadata: {name: timeline-keytab-secret}
  #if timeline.enableKerberos
  data: <<serverKeytab.data>>
  #end
#end

#include parts/headless.yaml
    ports:
      #if timelineServer
      - {name: timelineserver-http, protocol: TCP, port: 9188, targetPort: 9188}
      - {name: timelineserver-https, protocol: TCP, port: 9190, targetPort: 9190}
      - {name: mr3-ui-jetty, protocol: TCP, port: 8080, targetPort: 8080}
      #end
      - {name: prometheus, protocol: TCP, port: 9090, targetPort: 9090}
      - {name: grafana, protocol: TCP, port: 3000, targetPort: 3000}
#if !timelineServer
#include parts/exposed.yaml name=grafana address=<<basics.externalIp>> login=yes
    ports: [{name: http, port: 3000, targetPort: 3000}]
#include parts/exposed.yaml name=mr3-ui app=mr3-master address=<<uiAddress>> login=
    ports: [{name: http, port: 19003, targetPort: 19003}]
#if basics.networkPolicy !uiAddress
#include parts/network-policy.yaml label=hivemr3_app app=mr3-master
#end
#end
#if basics.networkPolicy
#include parts/network-policy.yaml label=hivemr3_app
      #if !gateway pagesAreOpen
      - ports: [{port: 3000}]
      #end
#end

#include parts/singleton.yaml name=timeline near=metastore account=
        containers:
          #if timelineServer
          - name: timelineserver-http
            #include parts/container.yaml image=<<docker.atsImage>> root=
            command: [/opt/mr3-run/ats/timeline-service.sh]
            env:
              #include parts/secret-variable.yaml secret=client-am-config name=ATS_SECRET_KEY
              #if plainSecrets
              - {name: HADOOP_CREDSTORE_PASSWORD}
              #end
            ports: [{name: timeline-tls, containerPort: 9190}, {name: timeline, containerPort: 9188}]
            resources: <<resources.timelineServer>>
            #include parts/probes.yaml port=timeline page=
            volumeMounts:
              - {name: conf, mountPath: /opt/mr3-run/ats/conf, readOnly: true}
              - {name: key, mountPath: /opt/mr3-run/ats/key, readOnly: true}
              #if !plainSecrets
              - {name: env-secret, mountPath: /opt/mr3-run/ats/env-secret.sh, subPath: env-secret.sh}
              #end
              - {name: work-dir, mountPath: /opt/mr3-run/ats/work-dir, subPath: timeline}
          - name: mr3-ui-jetty
            #include parts/container.yaml image=<<docker.atsImage>> root=
            command: [/opt/mr3-run/ats/mr3-ui.sh]
            ports: [{name: ui, containerPort: 8080}]
            resources: <<resources.jetty>>
            #include parts/probes.yaml port=ui page=
            volumeMounts:
              - {name: conf, mountPath: /opt/mr3-run/ats/conf, readOnly: true}
          #end
          - name: prometheus
            #include parts/container.yaml image=<<docker.atsImage>> root=
            command: [/opt/mr3-run/ats/prometheus.sh]
            ports: [{name: prometheus, containerPort: 9090}]
            resources: <<resources.prometheus>>
            #include parts/probes.yaml port=prometheus page=/-/ready
            volumeMounts:
              - {name: conf, mountPath: /opt/mr3-run/ats/conf, readOnly: true}
              - {name: work-dir, mountPath: /opt/mr3-run/ats/prometheus/data, subPath: prometheus}
          - name: grafana
            #include parts/container.yaml image=<<docker.atsImage>> root=
            command: [/opt/mr3-run/ats/grafana.sh]
            env:
              #include parts/secret-variable.yaml secret=grafana-secret name=GF_SECURITY_ADMIN_PASSWORD
              #include parts/secret-variable.yaml secret=grafana-secret name=GF_SECURITY_SECRET_KEY
            ports: [{name: grafana, containerPort: 3000}]
            resources: <<resources.grafana>>
            #include parts/probes.yaml port=grafana page=/api/health
            volumeMounts:
              - {name: conf, mountPath: /opt/mr3-run/ats/conf, readOnly: true}
              - {name: work-dir, mountPath: /opt/mr3-run/ats/grafana/data, subPath: grafana}
        volumes:
          - {name: conf, configMap: {name: timeline-conf-configmap}}
          #if timelineServer
          - {name: key, secret: {secretName: timeline-keytab-secret}}
          #end
          #if timelineServer !plainSecrets
          - {name: env-secret, secret: {secretName: timeline-env-secret}}
          #end
          #include parts/work-volume.yaml
