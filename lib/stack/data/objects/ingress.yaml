# The way in to the web pages: through the gateway, or where there is none to each page that has a login.
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  #if gateway
  metadata: {name: apache-ingress}
  #else
  metadata: {name: pages-ingress}
  #end
  spec:
    ingressClassName: <<basics.ingressClassName>>
    #if basics.ingressTlsSecret
    tls: [{hosts: [<<basics.externalIpHostname>>], secretName: <<basics.ingressTlsSecret>>}]
    #end
    rules:
      - host: <<basics.externalIpHostname>>
        http:
          paths:
            #if gateway
            - {path: /, pathType: Prefix, backend: {service: {name: apache, port: {number: 8080}}}}
            #end
            #if !gateway timeline.timelineEnabled
            - {path: /grafana, pathType: Prefix, backend: {service: {name: grafana, port: {number: 3000}}}}
            #end
            #if !gateway ranger
            - {path: /, pathType: Prefix, backend: {service: {name: ranger-admin, port: {number: 6080}}}}
            #end
