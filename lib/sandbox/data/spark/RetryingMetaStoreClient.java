package org.apache.hadoop.hive.metastore;

import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.MetaException;

/** Takes the place of Hive's class in Spark, where one caller expects that of Hive 4, and another that of Hive 2.3. */
public class RetryingMetaStoreClient {
    /** For Iceberg, which connects again by itself after a failure. */
    public static IMetaStoreClient getProxy(Configuration conf, HiveMetaHookLoader hooks, String clientClass)
            throws MetaException {
        return new HiveMetaStoreClient(conf, hooks);
    }

    /** For the Thrift Server, which asks only as it closes a session, to tidy up after a client that it never used. */
    public static IMetaStoreClient getProxy(HiveConf conf, HiveMetaHookLoader hooks,
            ConcurrentHashMap<String, Long> callTimes, String clientClass, boolean allowEmbedded) throws MetaException {
        throw new MetaException("the Thrift Server has no client of its own");
    }
}
