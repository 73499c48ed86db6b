package org.apache.hive.hcatalog.listener;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.TransactionalMetaStoreEventListener;

/** Stands in for the class that the stack's hive-site.xml names, whose jar is not on Maven Central. */
public class DbNotificationListener extends TransactionalMetaStoreEventListener {
    public DbNotificationListener(Configuration settings) {
        super(settings);
    }
}
