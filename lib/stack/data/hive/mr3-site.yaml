# Hive's mr3-site.xml.
#include common/mr3-site.yaml
mr3.am.permit.custom.user.class: true
mr3.am.staging-dir: ''
mr3.am.task.no.retry.errors: MapJoinMemoryExhaustionError,OutOfMemoryError
mr3.am.task.retry.on.fatal.error: true
mr3.auto.scale.in.wait.dag.finished: true
mr3.heartbeat.container.timeout.ms: 300000
mr3.k8s.master.command: /opt/mr3-run/hive/run-master.sh
mr3.k8s.master.pod.additional.labels: hivemr3_aux=prometheus
mr3.k8s.master.pod.affinity.match.label: hivemr3_app=hiveserver2
mr3.k8s.nodes.polling.interval.ms: 60000
mr3.k8s.pod.cpu.cores.max.multiplier: 1.0d
mr3.k8s.pod.memory.max.multiplier: 1.0d
mr3.k8s.pods.polling.interval.ms: 15000
mr3.k8s.worker.command: /opt/mr3-run/hive/run-worker.sh
mr3.prometheus.enable.jvm.metrics: false
mr3.prometheus.worker.enable.jvm.metrics: true
mr3.prometheus.worker.enable.metrics: false

#if masterLabels
mr3.k8s.master.pod.additional.labels: hivemr3_aux=prometheus,<<masterLabels>>
#end
mr3.dag.queue.scheme: <<master.dagQueueScheme>>
mr3.dag.priority.scheme: <<master.dagPriorityScheme>>
mr3.am.max.num.concurrent.dags: <<master.concurrencyLevel>>
mr3.container.idle.timeout.ms: <<master.idleMilliseconds>>
mr3.am.resource.memory.mb: <<master.resources.memoryInMb>>
mr3.am.resource.cpu.cores: <<master.cores>>
mr3.am.local.resourcescheduler.max.memory.mb: <<master.localMemory>>
mr3.am.local.resourcescheduler.max.cpu.cores: <<master.localCores>>
mr3.k8s.master.pod.cpu.limit.multiplier: <<master.mr3MasterCpuLimitMultiplier>>
mr3.k8s.worker.total.max.memory.gb: <<master.allGigabytes>>
mr3.k8s.worker.total.max.cpu.cores: <<master.allCores>>
mr3.enable.auto.scaling: <<master.autoscalingEnabled>>
mr3.auto.scale.out.threshold.percent: <<master.scaleOutThreshold>>
mr3.auto.scale.in.threshold.percent: <<master.scaleInThreshold>>
mr3.auto.scale.out.num.initial.containers: <<master.scaleOutInitialContainers>>
mr3.auto.scale.out.num.increment.containers: <<master.scaleOutIncrement>>
mr3.auto.scale.in.num.decrement.hosts: <<master.scaleInDecrementHosts>>
mr3.auto.scale.in.min.hosts: <<master.scaleInMinHosts>>
mr3.am.launch.cmd-opts: '-XX:+AlwaysPreTouch -Xss512k -XX:+UseG1GC -XX:+UseNUMA -XX:InitiatingHeapOccupancyPercent=40 -XX:G1ReservePercent=20 -XX:MaxGCPauseMillis=200 -XX:MetaspaceSize=1024m -Djava.net.preferIPv4Stack=true -Dhadoop.metrics.log.level=WARN -Dlog4j.configurationFile=k8s-mr3-container-log4j2.properties<<trustOptions>>'
mr3.container.launch.cmd-opts: '-XX:+AlwaysPreTouch -Xss512k -XX:+UseG1GC -XX:+UseNUMA -XX:InitiatingHeapOccupancyPercent=40 -XX:G1ReservePercent=20 -XX:MaxGCPauseMillis=200 -XX:MetaspaceSize=1024m -Djava.net.preferIPv4Stack=true -Dlog4j.configurationFile=k8s-mr3-container-log4j2.properties<<trustOptions>><<softOptions>>'
mr3.am.launch.env: LD_LIBRARY_PATH=$LD_LIBRARY_PATH:/opt/mr3-run/hadoop/apache-hadoop/lib/native,<<passedVariables>>
mr3.container.launch.env: LD_LIBRARY_PATH=/opt/mr3-run/hadoop/apache-hadoop/lib/native,<<passedVariables>>
mr3.k8s.pod.worker.additional.hostpaths: '<<llap.path>>'
mr3.app.history.logging.enabled: <<timeline.timelineEnabled>>
mr3.dag.history.logging.enabled: <<timeline.timelineEnabled>>
mr3.task.history.logging.enabled: <<timeline.enableTaskView>>

#if basics.mr3Version=2.4
mr3.am.task.no.retry.errors: MapJoinMemoryExhaustionError
mr3.aux.uris: ''
mr3.container.busy.wait.interval.ms: 25
mr3.container.use.framework.counters: true
mr3.k8s.api.server.url: https://kubernetes.default.svc
mr3.k8s.local.dir.persistentvolume.storage: 2Gi
mr3.k8s.local.dir.persistentvolume.storageclass: gp2
mr3.k8s.master.local.dir.persistentvolumes: ''
mr3.k8s.pod.worker.init.container.command: ''
mr3.lib.uris: ''
mr3.ui.create.server: <<timeline.timelineEnabled>>
mr3.ui.server.admin.users: <<docker.user>>
mr3.ui.server.cors.allowed.headers: Content-Type,Authorization,Accept
mr3.ui.server.cors.allowed.methods: GET,POST,PUT,DELETE,OPTIONS
mr3.ui.server.cors.allowed.origins: '*'
mr3.ui.server.enable.cors: true
mr3.ui.server.host: 0.0.0.0
mr3.ui.server.port: 19003
mr3.ui.timeline-service.leveldb-timeline-store.path: /opt/mr3-run/work-dir/leveldb
mr3.ui.timeline.store.type: leveldb
# MR3 2.4's own configuration no longer has these keys.
mr3.am.client.thread-count:
mr3.container.command.num.waits.to.kill:
mr3.k8s.pod.worker.emptydirs:
#end

+: <<config.mr3>>
