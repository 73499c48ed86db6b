package org.apache.hadoop.hive.ql.exec;

import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.plan.BaseWork;

/**
 * Takes the place of Hive's class, which lets Tez's master and its tasks share one cache of plans when they are in one
 * process. A task empties that cache as it ends. The master then loses the plan from which it has just pruned
 * partitions, and reads them all. Here each thread has a cache of its own, as in an LLAP daemon.
 */
public class GlobalWorkMapFactory {
    private final ThreadLocal<Map<Path, BaseWork>> plans = ThreadLocal.withInitial(HashMap::new);

    public Map<Path, BaseWork> get(Configuration conf) {
        return plans.get();
    }
}
