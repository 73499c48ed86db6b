#!/bin/bash
# Usage: hiveserver2-service.sh start --kubernetes
# shellcheck disable=SC1091,SC2154
[ "$*" = "start --kubernetes" ] || exit 1
source /opt/mr3-run/stand-in/hive.sh

source /opt/mr3-run/stand-in/create-master.sh
run_java "$HIVE_SERVER2_HEAPSIZE" org.apache.hive.service.server.HiveServer2
