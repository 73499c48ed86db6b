# Spark's mr3-site.xml.
#include common/mr3-site.yaml
mr3.am.permit.custom.user.class: false
mr3.am.task.retry.on.fatal.error: false
mr3.app.history.logging.enabled: false
mr3.async.logging: false
mr3.container.combine.taskattempts: true
mr3.container.mix.taskattempts: true
mr3.container.reuse: true
mr3.container.termination.checker.timeout.ms: 300000
mr3.dag.history.logging.enabled: false
mr3.heartbeat.container.timeout.ms: 120000
mr3.heartbeat.task.timeout.ms: 120000
mr3.k8s.master.command: /opt/mr3-run/spark/run-master.sh
mr3.k8s.master.pod.additional.labels: '<<masterLabels>>'
mr3.k8s.master.pod.affinity.match.label: ''
mr3.k8s.worker.command: /opt/mr3-run/spark/run-worker.sh
mr3.task.history.logging.enabled: false
mr3.taskattempt.queue.scheme: opt
mr3.use.daemon.shufflehandler: 1
mr3.vertex.priority.scheme: roots

mr3.dag.queue.scheme: <<sparkmr3.dagQueueScheme>>
mr3.dag.priority.scheme: <<sparkmr3.dagPriorityScheme>>
mr3.am.max.num.concurrent.dags: <<sparkmr3.concurrencyLevel>>
mr3.container.idle.timeout.ms: <<sparkmr3.idleMilliseconds>>
mr3.am.resource.memory.mb: <<sparkmr3.resources.memoryInMb>>
mr3.am.resource.cpu.cores: <<sparkmr3.cores>>
mr3.am.local.resourcescheduler.max.memory.mb: <<sparkmr3.localMemory>>
mr3.am.local.resourcescheduler.max.cpu.cores: <<sparkmr3.localCores>>
mr3.k8s.master.pod.cpu.limit.multiplier: <<sparkmr3.mr3MasterCpuLimitMultiplier>>
mr3.k8s.worker.total.max.memory.gb: <<sparkmr3.allGigabytes>>
mr3.k8s.worker.total.max.cpu.cores: <<sparkmr3.allCores>>
mr3.enable.auto.scaling: <<sparkmr3.autoscalingEnabled>>
mr3.auto.scale.out.threshold.percent: <<sparkmr3.scaleOutThreshold>>
mr3.auto.scale.in.threshold.percent: <<sparkmr3.scaleInThreshold>>
mr3.auto.scale.out.num.initial.containers: <<sparkmr3.scaleOutInitialContainers>>
mr3.auto.scale.out.num.increment.containers: <<sparkmr3.scaleOutIncrement>>
mr3.auto.scale.in.num.decrement.hosts: <<sparkmr3.scaleInDecrementHosts>>
mr3.auto.scale.in.min.hosts: <<sparkmr3.scaleInMinHosts>>
mr3.am.launch.cmd-opts: '-XX:+UseG1GC -XX:+UseNUMA -Djava.net.preferIPv4Stack=true -Dhadoop.metrics.log.level=WARN -Dlog4j.configuration=file:/opt/mr3-run/conf/log4j.properties -Dlog4j.configurationFile=k8s-mr3-container-log4j2.properties<<trustOptions>>'
mr3.container.launch.cmd-opts: '-XX:+AlwaysPreTouch -Xss512k -XX:+UseG1GC -XX:+UseNUMA -XX:InitiatingHeapOccupancyPercent=40 -XX:G1ReservePercent=20 -XX:MaxGCPauseMillis=200 -XX:MetaspaceSize=1024m -Djava.net.preferIPv4Stack=true -Dlog4j.configuration=file:/opt/mr3-run/conf/log4j.properties -Dlog4j.configurationFile=k8s-mr3-container-log4j2.properties<<trustOptions>>'
mr3.am.launch.env: LD_LIBRARY_PATH=/opt/mr3-run/lib,<<passedVariables>>
mr3.container.launch.env: LD_LIBRARY_PATH=/opt/mr3-run/lib,<<passedVariables>>
mr3.container.scheduler.scheme: <<sparkmr3.containerSchedulerScheme>>
mr3.am.task.max.failed.attempts: <<sparkmr3.numTaskAttempts>>
mr3.am.task.concurrent.run.threshold.percent: <<sparkmr3.speculativeThresholdPercent>>
mr3.am.staging-dir: <<workRoot>>/spark

+: <<config.sparkmr3>>
