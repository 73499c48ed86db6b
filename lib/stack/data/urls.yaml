# Where users find each service, and the generated password that it asks for.
- {name: HiveServer2, url: <<hiveserver2.url>>}
#if gateway !pagesAreOpen
- {name: Gateway, url: <<gatewayUrl>>/, command: kubectl port-forward -n <<basics.namespace>> service/apache 8080}
#end
#if superset
- {name: Superset, url: <<gatewayUrl>>/, user: admin, password_name: supersetPassword}
#end
#if ranger gateway
- {name: Ranger, url: <<gatewayUrl>>/ranger/}
#end
#if ranger !gateway basics.externalIp
- {name: Ranger, url: 'http://<<basics.externalIp>>:6080/'}
#end
#if ranger !gateway ingress
- {name: Ranger, url: <<gatewayUrl>>/}
#end
#if timeline.timelineEnabled
- {name: Grafana, url: <<grafanaUrl>>, user: admin, password_name: grafanaPassword}
#end
#if timelineServer
- name: MR3-UI
  url: <<gatewayUrl>>/ui/
  #include parts/gateway-login.yaml
#end
#if timeline.timelineEnabled !timelineServer uiAddress
- {name: MR3-UI, url: 'http://<<uiAddress>>:19003/'}
#end
#if timeline.timelineEnabled !timelineServer !uiAddress
- {name: MR3-UI, url: 'http://mr3-ui.<<domain>>:19003/'}
#end
#each sparkRoutes
- name: Spark <<item>>
  url: <<gatewayUrl>>/<<item>>/
  #include parts/gateway-login.yaml
#end
