- apiVersion: v1
  kind: ConfigMap
  metadata: {name: apache-configmap}
  data:
    httpd.conf: <<file gateway/httpd.conf>>
#if timeline.gatewayLogin
- apiVersion: v1
  kind: Secret
  metadata: {name: apache-secret}
  stringData:
    htpasswd: "admin:{SHA}<<generated.gatewayHash>>\n"
#end

#include parts/exposed.yaml name=apache address=<<basics.externalIp>> login=<<gatewayHasLogin>>
    ports: [{name: http, port: 8080, targetPort: 8080}]
#if basics.networkPolicy !pagesAreOpen
#include parts/network-policy.yaml label=hivemr3_app
#end

#include parts/singleton.yaml name=apache near= account=
        containers:
          - name: apache
            #include parts/container.yaml image=<<docker.apacheImage>> root=yes
            ports: [{name: http, containerPort: 8080}]
            resources: <<resources.gateway>>
            #include parts/probes.yaml port=http page=/healthz
            volumeMounts:
              - {name: conf, mountPath: /usr/local/apache2/conf}
              - {name: logs, mountPath: /usr/local/apache2/logs}
              #if timeline.gatewayLogin
              - {name: key, mountPath: /usr/local/apache2/key, readOnly: true}
              #end
        volumes:
          - {name: conf, configMap: {name: apache-configmap}}
          - {name: logs, emptyDir: {}}
          #if timeline.gatewayLogin
          - {name: key, secret: {secretName: apache-secret}}
          #end
