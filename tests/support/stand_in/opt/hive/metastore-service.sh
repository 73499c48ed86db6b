#!/bin/bash
# Usage: metastore-service.sh start [--init-schema] --kubernetes
# shellcheck disable=SC1091,SC2154
[[ $* =~ ^start(\ --init-schema)?\ --kubernetes$ ]] || exit 1
source /opt/mr3-run/stand-in/hive.sh

if [ "$2" = --init-schema ]; then
    METASTORE_HOME=/opt/apache-hive run_java "$HIVE_METASTORE_HEAPSIZE" \
        org.apache.hadoop.hive.metastore.tools.schematool.MetastoreSchemaTool -initSchema -dbType "$HIVE_METASTORE_DB_TYPE"
fi
run_java "$HIVE_METASTORE_HEAPSIZE" org.apache.hadoop.hive.metastore.HiveMetaStore -p "$HIVE_METASTORE_PORT"
