# tez-site.xml. The shuffle stores' passwords come from Hadoop's key store.
tez.am.shuffle.auxiliary-service.id: tez_shuffle
tez.cartesian-product.grouping-fraction: 0.75
tez.cartesian-product.min-ops-per-worker: 1000000
tez.counters.max.groups: 3000
tez.counters.max: 10000
tez.grouping.max-size: 1073741824
tez.grouping.min-size: 16777216
tez.grouping.node.local.only: true
tez.grouping.split-waves: 1.7
tez.mrreader.config.update.properties: hive.io.file.readcolumn.names,hive.io.file.readcolumn.ids
tez.runtime.compress.codec: org.apache.hadoop.io.compress.SnappyCodec
tez.runtime.compress: true
tez.runtime.free.memory.writer.output.threshold.mb: 6144
tez.runtime.pipelined-shuffle.enabled: true
tez.runtime.pipelined.sorter.lazy-allocate.memory: true
tez.runtime.pipelined.sorter.sort.threads: 2
tez.runtime.report.partition.stats: precise
tez.runtime.shuffle.connect.timeout: 27500
tez.runtime.shuffle.fetch.max.task.output.at.once: 20
tez.runtime.shuffle.keep-alive.enabled: false
tez.runtime.shuffle.max.input.hostports: 10000
tez.runtime.shuffle.max.speculative.fetch.attempts: 2
tez.runtime.shuffle.memory-to-memory.enable: true
tez.runtime.shuffle.memory.limit.percent: 0.5
tez.runtime.shuffle.parallel.copies: 10
tez.runtime.shuffle.read.timeout: 60000
tez.runtime.shuffle.speculative.fetch.wait.millis: 12500
tez.runtime.shuffle.stuck.fetcher.release.millis: 7500
tez.runtime.shuffle.stuck.fetcher.threshold.millis: 2500
tez.runtime.shuffle.total.parallel.copies: 360
tez.runtime.task.input.post-merge.buffer.percent: 0.9
tez.runtime.use.free.memory.fetched.input: true
tez.runtime.use.free.memory.writer.output: true
tez.shuffle-vertex-manager.auto-parallel.max.reduction.percentage: 50
tez.shuffle-vertex-manager.auto-parallel.min.num.tasks: 251
tez.shuffle-vertex-manager.enable.auto-parallel: true
tez.shuffle-vertex-manager.max-src-fraction: 0.4
tez.shuffle-vertex-manager.min-src-fraction: 0.2
tez.shuffle-vertex-manager.use-stats-auto-parallelism: true
tez.shuffle.connection-keep-alive.enable: false
tez.shuffle.listen.queue.size: 16384
tez.shuffle.mapoutput-info.meta.cache.size: 10000
tez.shuffle.port: 15550
tez.shuffle.skip.verify.request: true
tez.shuffle.vertex.manager.auto.parallelism.min.percent: 10

tez.shuffle.max.threads: <<worker.numThreadsPerShuffleHandler>>
tez.runtime.pipelined.sorter.use.soft.reference: <<worker.useSoftReference>>
tez.runtime.io.sort.mb: <<worker.tezIoSortMb>>
tez.runtime.unordered.output.buffer.size-mb: <<worker.tezUnorderedOutputBufferSizeInMb>>
tez.runtime.shuffle.ssl.enable: <<worker.enableShuffleSsl>>
ssl.server.truststore.location: '<<shuffleTruststore.inHive>>'
ssl.server.keystore.location: '<<shuffleKeystore.inHive>>'
ssl.client.truststore.location: '<<shuffleTruststore.inHive>>'

#if basics.mr3Version=2.4
tez.grouping.split-count: 1009
tez.runtime.free.memory.factor.for.fetched.input: 2.0
tez.runtime.pipelined-shuffle.enabled: false
tez.runtime.shuffle.keep-alive.max.connections: 360
tez.runtime.shuffle.merge.percent: 0.9
tez.runtime.shuffle.unordered.memory.streaming: false
tez.runtime.use.free.memory.writer.output: false
tez.shuffle-vertex-manager.desired-task-input-size: 104857600
tez.shuffle-vertex-manager.use-stats-auto-parallelism: false
tez.shuffle.max.block.requests.thread.multiple: 2
tez.shuffle.port: 15551
# MR3 2.4's own configuration no longer has these keys.
tez.grouping.split-waves:
tez.runtime.pipelined.sorter.sort.threads:
tez.shuffle.vertex.manager.auto.parallelism.min.percent:
#end

+: <<config.tez>>
