# hive-site.xml for one role: public, internal or metastore. Hadoop fills each ${name} from env.sh.
hive.auto.convert.sortmerge.join.to.mapjoin: true
hive.cluster.delegation.token.renew-interval: 1
hive.compactor.cleaner.on: false
hive.compactor.initiator.on: false
hive.compactor.worker.threads: 1
hive.disable.unsafe.external.table.operations: false
hive.distcp.privileged.doAs: hive
hive.downloaded.resources.dir: /opt/mr3-run/scratch-dir/${hive.session.id}_resources
hive.driver.parallel.compilation: true
hive.enforce.sortmergebucketmapjoin: true
hive.exec.input.listing.max.threads: 50
hive.exec.local.scratchdir: /opt/mr3-run/scratch-dir
hive.exec.max.dynamic.partitions.pernode: 2000
hive.exec.max.dynamic.partitions: 5000
hive.exec.orc.blob.storage.split.size: 134217728
hive.exec.orc.compression.strategy: SPEED
hive.exec.orc.default.compress: SNAPPY
hive.exec.orc.default.stripe.size: 67108864
hive.exec.orc.encoding.strategy: SPEED
hive.exec.orc.split.strategy: HYBRID
hive.exec.reducers.bytes.per.reducer: 67108864
hive.execution.mode: llap
hive.fetch.task.conversion.threshold: 1073741824
hive.limit.optimize.enable: true
hive.limit.pushdown.memory.usage: 0.04
hive.llap.client.consistent.splits: true
hive.llap.daemon.service.hosts: ''
hive.llap.execution.mode: all
hive.llap.hs2.coordinator.enabled: false
hive.llap.io.etl.skip.format: none
hive.load.dynamic.partitions.thread: 25
hive.log.every.n.records: 1000000
hive.mapjoin.bucket.cache.size: 10000
hive.merge.nway.joins: true
hive.metastore.aggregate.stats.cache.enabled: true
hive.metastore.cache.pinobjtypes: Table,Database,Type,FieldSchema,Order
hive.metastore.event.db.notification.api.auth: false
hive.metastore.event.listeners: org.apache.hive.hcatalog.listener.DbNotificationListener
hive.metastore.fshandler.threads: 30
hive.metastore.kerberos.keytab.file: ${hive.metastore.keytab.file}
hive.metastore.kerberos.principal: ${hive.metastore.principal}
hive.metastore.pre.event.listeners: ''
hive.metastore.sasl.enabled: ${hive.metastore.secure.mode}
hive.metastore.server.max.threads: 100000
hive.metastore.uris: thrift://${hive.metastore.host}:${hive.metastore.port}<<metastoreFallbacks>>
hive.metastore.use.SSL: false
hive.metastore.warehouse.dir: ${hive.warehouse.dir}
hive.metastore.warehouse.external.dir: ${hive.warehouse.dir}
hive.mr3.bucket.mapjoin.estimate.num.nodes: -1
hive.mr3.compaction.using.mr3: true
hive.mr3.config.remove.keys: hive.query.string,hive.mr3.config.remove.keys,hive.mr3.session.config.remove.prefixes,hive.mr3.dag.config.remove.prefixes,hive.conf.hidden.list
hive.mr3.dag.config.remove.prefixes: atlas.,datanucleus.,metastore.,hive.acid.,hive.compactor.,hive.druid.,hive.in.,hive.llap.daemon.,hive.metastore.,hive.query.results.,hive.repl.,hive.scheduled.,hive.security.,hive.server2.,hive.test,hive.zookeeper.,mapreduce.jobhistory.,yarn.,hadoop.proxyuser.,hadoop.zk.,ipc.,javax.jdo.
hive.mr3.dag.queue.capacity.specs: default:0
hive.mr3.delete.vertex.local.directory: false
hive.mr3.exec.print.summary: true
hive.mr3.llap.headroom.mb: 0
hive.mr3.localize.session.jars: false
hive.mr3.session.config.remove.prefixes: ''
hive.msck.repair.batch.size: 3000
hive.optimize.bucketmapjoin.sortedmerge: true
hive.optimize.bucketmapjoin: true
hive.optimize.cte.materialize.threshold: -1
hive.optimize.dynamic.partition.hashjoin: true
hive.optimize.metadataonly: true
hive.optimize.shared.work.downstream.merge: false
hive.optimize.shared.work.dppunion.merge.eventops: false
hive.optimize.shared.work.dppunion: false
hive.optimize.shared.work.merge.ts.schema: false
hive.optimize.shared.work.parallel.edge.support: false
hive.orc.compute.splits.num.threads: 20
hive.orc.splits.include.file.footer: false
hive.privilege.synchronizer: false
hive.query.reexecution.stats.persist.scope: query
hive.query.results.cache.enabled: true
hive.resource.use.hdfs.location: true
hive.security.authorization.enabled: true
hive.security.authorization.sqlstd.confwhitelist.append: hive\.querylog\.location.*|hive\.mr3\.map\.task.*|hive\.mr3\.reduce\.task.*|hive\.query\.name
hive.security.metastore.authenticator.manager: org.apache.hadoop.hive.ql.security.HadoopDefaultMetastoreAuthenticator
hive.security.metastore.authorization.auth.reads: false
hive.security.metastore.authorization.manager: org.apache.hadoop.hive.ql.security.authorization.DefaultHiveMetastoreAuthorizationProvider
hive.server2.authentication.kerberos.keytab: ${hive.server2.keytab.file}
hive.server2.authentication.kerberos.principal: ${hive.server2.principal}
hive.server2.authentication: ${hive.server2.authentication.mode}
hive.server2.enable.doAs: false
hive.server2.keystore.password: _
hive.server2.logging.operation.log.location: /opt/mr3-run/scratch-dir/operation_logs
hive.server2.mr3.share.session: true
hive.server2.thrift.http.port: ${hive.server2.http.port}
hive.server2.thrift.port: ${hive.server2.port}
hive.server2.transport.mode: all
hive.server2.webui.port: 10002
hive.stats.autogather: true
hive.stats.fetch.column.stats: true
hive.strict.checks.cartesian.product: false
hive.support.concurrency: true
hive.tez.auto.reducer.parallelism: true
hive.tez.llap.min.reducer.per.executor: 1.0f
hive.txn.manager: org.apache.hadoop.hive.ql.lockmgr.DbTxnManager
hive.user.install.directory: /opt/mr3-run/work-dir
hive.users.in.admin.role: root,hive
hive.vectorized.adaptor.usage.mode: all
hive.vectorized.execution.mapjoin.minmax.enabled: true
hive.vectorized.execution.mapjoin.native.fast.hashtable.enabled: true
hive.vectorized.groupby.checkinterval: 4096
iceberg.catalog.iceberg.clients: 10
iceberg.catalog.iceberg.type: hive
iceberg.catalog.iceberg.uri: thrift://${hive.metastore.host}:${hive.metastore.port}<<metastoreFallbacks>>
iceberg.catalog.iceberg.warehouse: ${hive.warehouse.dir}
iceberg.catalog: iceberg
iceberg.mr.split.size: 16777216
metastore.stats.fetch.bitvector: true
write.format.default: orc

# `kubectl port-forward` connects to the Pod's loopback address.
hive.server2.thrift.bind.host: 0.0.0.0
# HiveServer2 and the Metastore start together. By default a HiveServer2 that finds no Metastore pauses for a minute.
hive.server2.sleep.interval.between.start.attempts: 3s
hive.server2.max.start.attempts: 300

hive.exec.scratchdir: <<scratchDir>>
hive.query.results.cache.directory: <<scratchDir>>/_resultscache_
hive.repl.rootdir: <<scratchDir>>
hive.metastore.db.type: <<metastore.dbType>>
javax.jdo.option.ConnectionURL: '<<database.url>>'
javax.jdo.option.ConnectionDriverName: '<<database.driver>>'
javax.jdo.option.ConnectionUserName: '<<database.user>>'
hive.server2.keystore.path: '<<truststore.inHive>>'
hive.metastore.keystore.path: '<<truststore.inHive>>'
hive.metastore.truststore.path: '<<truststore.inHive>>'
hive.security.authenticator.manager: org.apache.hadoop.hive.ql.security.<<hive.authenticator>>
hive.auto.convert.join.noconditionaltask.size: <<worker.noConditionalTaskSize>>
hive.exec.reducers.max: <<worker.maxReducers>>
hive.llap.io.enabled: <<worker.llapIoEnabled>>
hive.llap.io.allocator.mmap: <<llap.mapped>>
hive.llap.io.allocator.mmap.path: '<<llap.path>>'
hive.llap.io.memory.size: <<llap.gigabytes>>Gb
hive.llap.io.threadpool.size: <<worker.numTasksInWorker>>
hive.llap.daemon.num.executors: <<worker.numTasksInWorker>>
hive.llap.io.use.fileid.path: <<hdfs>>
hive.mr3.dag.additional.credentials.source: '<<tokenPaths>>'
hive.mr3.container.max.java.heap.fraction: <<worker.javaHeapFraction>>
hive.mr3.resource.vcores.divisor: 100
hive.mr3.map.task.memory.mb: <<task.memory>>
hive.mr3.map.task.vcores: <<task.vcores>>
hive.mr3.reduce.task.memory.mb: <<task.memory>>
hive.mr3.reduce.task.vcores: <<task.vcores>>
hive.mr3.all-in-one.containergroup.memory.mb: <<worker.workerMemoryInMb>>
hive.mr3.all-in-one.containergroup.vcores: <<worker.vcores>>
hive.mr3.use.daemon.shufflehandler: <<worker.numShuffleHandlersPerWorker>>
hive.mr3.am.task.max.failed.attempts: <<master.numTaskAttempts>>
hive.mr3.am.task.concurrent.run.threshold.percent: <<master.speculativeThresholdPercent>>
# Hive ignores these. A run reads them from its session, and records them: see lib/runner/stack_facts.h.
mr3ctl.stack.image: '<<docker.image>>'
mr3ctl.stack.worker.image: '<<docker.containerWorkerImage>>'
mr3ctl.stack.worker.count: <<worker.numMaxWorkers>>

#if ranger
hive.security.authorization.manager: org.apache.ranger.authorization.hive.authorizer.RangerHiveAuthorizerFactory
#else
hive.security.authorization.manager: org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd.<<hive.authorization>>
#end
#if hive.authentication=LDAP
hive.server2.authentication.ldap.url: <<hive.ldap.url>>
hive.server2.authentication.ldap.baseDN: <<hive.ldap.baseDN>>
hive.server2.authentication.ldap.groupDNPattern: <<hive.ldap.groupDNPattern>>
#if hive.ldap.groupFilter
hive.server2.authentication.ldap.groupFilter: '<<hive.ldap.groupFilter>>'
#end
#end
#if ldap.password !role=metastore
# Workers read this file too, but only HiveServer2 has the variable.
hive.server2.authentication.ldap.binddn: <<hive.ldap.bindUser>>
hive.server2.authentication.ldap.bindpw: ${env.LDAP_BIND_PASSWORD}
# Hive 4's own list lacks that key, which SET and the page /conf would therefore show.
hive.conf.hidden.list: hive.server2.authentication.ldap.bindpw,LDAP_BIND_PASSWORD,javax.jdo.option.ConnectionPassword,hive.server2.keystore.password,hive.server2.webui.keystore.password,hive.druid.metadata.password,fs.s3.awsAccessKeyId,fs.s3.awsSecretAccessKey,fs.s3n.awsAccessKeyId,fs.s3n.awsSecretAccessKey,fs.s3a.access.key,fs.s3a.secret.key,fs.s3a.proxy.password,dfs.adls.oauth2.credential,fs.adl.oauth2.credential,fs.azure.account.oauth2.client.secret,hive.zookeeper.ssl.keystore.location,hive.zookeeper.ssl.keystore.password,hive.zookeeper.ssl.truststore.location,hive.zookeeper.ssl.truststore.password
#end
#if role=metastore severalMetastores kerberos
# Each Metastore must accept the tokens that the others have given out.
hive.cluster.delegation.token.store.class: org.apache.hadoop.hive.thrift.DBTokenStore
#end
#if role=public
hive.server2.use.SSL: <<hive.enableSsl>>
hive.server2.thrift.sasl.qop: auth-conf
#else
hive.server2.use.SSL: false
hive.server2.thrift.sasl.qop: auth
#end
#if !hive.httpPath=cliservice
hive.server2.thrift.http.path: <<hive.httpPath>>
#end
#if metastore.password=_
javax.jdo.option.ConnectionPassword: _
#end
#if role=metastore database.password
javax.jdo.option.ConnectionPassword: ${env.METASTORE_DB_PASSWORD}
#end

#if basics.mr3Version=2.4
hive.downloaded.resources.dir: /opt/mr3-run/work-dir/${hive.session.id}_resources
hive.exec.max.dynamic.partitions.pernode: 100000
hive.exec.max.dynamic.partitions: 100000
hive.merge.tezfiles: false
hive.mr3.dag.config.remove.prefixes: atlas.,datanucleus.,metastore.,hive.acid.,hive.compactor.,hive.druid.,hive.in.,hive.llap.daemon.,hive.metastore.,hive.query.results.,hive.repl.,hive.scheduled.,hive.security.,hive.server2.,hive.test,hive.zookeeper.,ipc.,javax.jdo.
hive.orc.cache.stripe.details.mem.size: 1024Mb
hive.orc.compute.splits.num.threads: 100
# MR3 2.4's own configuration no longer has these keys.
hive.cluster.delegation.token.renew-interval:
hive.exec.orc.split.strategy:
hive.metastore.use.SSL:
hive.query.results.cache.enabled:
hive.security.metastore.authenticator.manager:
hive.security.metastore.authorization.auth.reads:
hive.server2.webui.port:
hive.stats.fetch.column.stats:
hive.strict.checks.cartesian.product:
hive.user.install.directory:
#end
#if basics.mr3Version=2.4 basics.hiveVersion=3
# Hive 4 does all of these by default.
hive.optimize.index.filter: true
hive.optimize.sort.dynamic.partition: true
hive.stats.fetch.column.stats: true
hive.tez.bucket.pruning: true
#end

+: <<config.metastore>>
+: <<config.hive>>
#if role=metastore
+: <<config.metastore>>
#end
